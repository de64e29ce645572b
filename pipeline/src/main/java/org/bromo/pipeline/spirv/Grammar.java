package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.spirv.OpcodeTable.Family;

/** Answers questions about an opcode from its row of the {@link OpcodeTable}. */
public final class Grammar {
    /** The opcode of {@code OpEntryPoint}, for which LWJGL has no constant. */
    static final int OP_ENTRY_POINT = 15;

    /**
     * The opcode that the parser gives to a {@code DebugPrintf} which it keeps. No module can hold this opcode. Word 5
     * names the format string, and the arguments follow it.
     */
    public static final int OP_PRINT = 1 << 16;

    private Grammar() {}

    /** Whether the opcode has a row. Nothing is known of one that has none, not even whether it has a result. */
    public static boolean isKnown(int opcode) {
        return family(opcode) != Family.UNKNOWN;
    }

    static boolean isDebug(int opcode) {
        return family(opcode) == Family.DEBUG;
    }

    public static boolean isType(int opcode) {
        return family(opcode) == Family.TYPE;
    }

    /** Whether the opcode declares a constant, a specialisation constant or an undefined value. */
    public static boolean isConstant(int opcode) {
        return family(opcode) == Family.CONSTANT;
    }

    static boolean isTerminator(int opcode) {
        return family(opcode) == Family.TERMINATOR;
    }

    /** Whether the opcode is a terminator that ends the invocation, in whichever function it stands. */
    public static boolean endsInvocation(int opcode) {
        return switch (opcode) {
            case SpvOpKill, SpvOpTerminateInvocation, SpvOpEmitMeshTasksEXT -> true;
            case SpvOpIgnoreIntersectionKHR, SpvOpTerminateRayKHR -> true;
            default -> false;
        };
    }

    public static boolean isAccessChain(int opcode) {
        return family(opcode) == Family.ACCESS_CHAIN;
    }

    public static boolean isAtomic(int opcode) {
        return family(opcode) == Family.ATOMIC;
    }

    public static boolean isDerivative(int opcode) {
        return family(opcode) == Family.DERIVATIVE;
    }

    /** Whether the opcode takes a derivative, either as its result or to choose a level of detail. */
    public static boolean isGradient(int opcode) {
        return isDerivative(opcode) || family(opcode) == Family.IMPLICIT_LOD;
    }

    public static boolean isSubgroupOperation(int opcode) {
        return family(opcode) == Family.SUBGROUP;
    }

    public static boolean isCooperative(int opcode) {
        return family(opcode) == Family.COOPERATIVE;
    }

    public static boolean isRayQuery(int opcode) {
        return family(opcode) == Family.RAY_QUERY;
    }

    /** Returns the word of an image instruction's mask of operands, or 0 for any other instruction. */
    public static int imageOperandsWord(int opcode) {
        return OpcodeTable.of(opcode).imageOperandsWord();
    }

    private static Family family(int opcode) {
        return OpcodeTable.of(opcode).family();
    }
}
