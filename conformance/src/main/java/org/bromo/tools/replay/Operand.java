package org.bromo.tools.replay;

import org.bromo.tools.amber.ElementType;

/**
 * Something that an action reads or may write, and how its bytes are to be understood.
 *
 * @param use how the action reaches it, such as {@code set 0, binding 1} or {@code location 0}
 * @param name the use and the object, for a reader
 */
public record Operand(Role role, String use, String name, Part part, ElementType type, int width, int height) {
    public enum Role {
        INPUT,
        OUTPUT,
        ATTACHMENT,
        /** The replay's own data, which is written but means nothing to the program. */
        INTERNAL
    }

    public boolean isWritten() {
        return role != Role.INPUT;
    }

    public boolean isPicture() {
        return part instanceof Part.Texels;
    }
}
