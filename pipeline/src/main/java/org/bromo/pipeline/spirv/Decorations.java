package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The decorations of IDs and of structure members, with groups expanded. Only a first operand is kept. */
public final class Decorations {
    /** The member number that stands for the ID itself. */
    public static final int SELF = -1;

    private record Entry(int kind, int value, @Nullable Entry next) {}

    private final Definitions definitions;
    private final Map<Long, Entry> entries = new HashMap<>();
    private final BitSet decorated = new BitSet();
    private final BitSet relaxed = new BitSet();
    private boolean hasCoherent;

    Decorations(Definitions definitions) {
        this.definitions = definitions;
    }

    void add(Instruction instruction) {
        int target = instruction.word(1);
        switch (instruction.opcode) {
            case SpvOpDecorate, SpvOpDecorateId -> add(target, SELF, instruction.word(2), instruction.word(3, 0));
            case SpvOpMemberDecorate -> add(target, instruction.word(2), instruction.word(3), instruction.word(4, 0));
            default -> addGroup(target, instruction);
        }
    }

    private void addGroup(int group, Instruction instruction) {
        boolean members = instruction.opcode == SpvOpGroupMemberDecorate;
        for (int i = 2; i < instruction.length; i += members ? 2 : 1) {
            for (Entry entry = entries.get(key(group, SELF)); entry != null; entry = entry.next) {
                add(instruction.word(i), members ? instruction.word(i + 1) : SELF, entry.kind, entry.value);
            }
        }
    }

    private void add(int id, int member, int kind, int value) {
        // Producers leave decorations behind for IDs that they have removed.
        if (id > 0 && id < definitions.bound() && matters(kind) && !has(id, member, kind)) {
            entries.put(key(id, member), new Entry(kind, value, entries.get(key(id, member))));
            decorated.set(id);
            hasCoherent |= kind == SpvDecorationCoherent || kind == SpvDecorationVolatile;
        } else if (kind == SpvDecorationRelaxedPrecision && member == SELF && id > 0 && id < definitions.bound()) {
            relaxed.set(id);
        }
    }

    private static boolean matters(int kind) {
        return (kind > SpvDecorationRelaxedPrecision && kind <= SpvDecorationInputAttachmentIndex)
                || kind == SpvDecorationNonUniform
                || kind == SpvDecorationPerPrimitiveEXT;
    }

    private static long key(int id, int member) {
        return Integer.toUnsignedLong(member) * ShaderLimits.ID_BOUND + id;
    }

    private @Nullable Entry find(int id, int member, int kind) {
        Entry entry = id > 0 && decorated.get(id) ? entries.get(key(id, member)) : null;
        while (entry != null && entry.kind != kind) {
            entry = entry.next;
        }
        return entry;
    }

    public boolean has(int id, int kind) {
        return has(id, SELF, kind);
    }

    public boolean has(int id, int member, int kind) {
        return find(id, member, kind) != null;
    }

    /** Whether an ID or a member is coherent or volatile, so that each read must see what other invocations wrote. */
    public boolean isCoherent(int id, int member) {
        return hasCoherent && (has(id, member, SpvDecorationCoherent) || has(id, member, SpvDecorationVolatile));
    }

    /**
     * Whether an ID has {@code RelaxedPrecision}. Some shaders give that to every result, so it is kept apart from the
     * other decorations.
     */
    public boolean isRelaxed(int id) {
        return relaxed.get(id);
    }

    public boolean isNonUniform(int id) {
        return has(id, SpvDecorationNonUniform);
    }

    /** Whether anything in the module is coherent or volatile. */
    public boolean hasCoherent() {
        return hasCoherent;
    }

    /** Returns the decoration's operand, or -1 if the ID lacks the decoration. */
    public int get(int id, int kind) {
        return get(id, SELF, kind);
    }

    public int get(int id, int member, int kind) {
        Entry entry = find(id, member, kind);
        return entry == null ? -1 : entry.value;
    }
}
