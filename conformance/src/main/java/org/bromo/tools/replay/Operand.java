package org.bromo.tools.replay;

import org.bromo.tools.amber.ElementType;

/**
 * Something that an action reads or may write, and how its bytes are to be understood.
 *
 * @param use how the action reaches it, such as {@code set 0, binding 1} or {@code location 0}
 * @param name the use and the object, for a reader
 * @param offset where a block's member begins within its binding, and otherwise 0
 */
public record Operand(
        Role role, String use, String name, Part part, int offset, ElementType type, int width, int height) {
    public enum Role {
        INPUT,
        OUTPUT,
        ATTACHMENT,
        /** The replay's own data, which is written but means nothing to the program. */
        INTERNAL
    }

    Operand at(int start) {
        return new Operand(role, use, name, part, start, type, width, height);
    }

    public boolean isWritten() {
        return role != Role.INPUT;
    }

    public boolean isPicture() {
        return part instanceof Part.Texels;
    }
}
