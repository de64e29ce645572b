package org.bromo.pipeline.spirv;

import org.jspecify.annotations.Nullable;

/** The instruction that defines each ID. */
final class Definitions {
    private final @Nullable Instruction[] byId;

    Definitions(int bound) {
        byId = new Instruction[bound];
    }

    int bound() {
        return byId.length;
    }

    void add(Instruction instruction) {
        if (byId[instruction.result] != null) {
            throw instruction.malformed("%" + instruction.result + " is defined twice");
        }
        byId[instruction.result] = instruction;
    }

    Instruction get(int id) {
        Instruction definition = id > 0 && id < byId.length ? byId[id] : null;
        if (definition == null) {
            throw SpirvException.malformed("%" + Integer.toUnsignedString(id) + " is not defined");
        }
        return definition;
    }

    /** Returns the definition of an ID that must have this opcode. */
    Instruction get(int id, int opcode, String what) {
        Instruction definition = get(id);
        if (definition.opcode != opcode) {
            throw SpirvException.malformed("%" + id + " is not " + what);
        }
        return definition;
    }
}
