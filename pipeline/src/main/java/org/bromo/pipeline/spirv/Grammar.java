package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

/** The shapes of instructions: where their results are, and which of their operands are values. */
public final class Grammar {
    /** LWJGL has no constant for it. */
    static final int OP_ENTRY_POINT = 15;

    /** What a {@code DebugPrintf} that is kept becomes. No module can hold this opcode. Word 5 names the format. */
    public static final int OP_PRINT = 1 << 16;

    private Grammar() {}

    /** The word that holds the result's ID: 2 after a type, 1 without one, or 0 if there is no result. */
    static int resultWord(int opcode) {
        return switch (opcode) {
            case SpvOpNop, SpvOpSourceContinued, SpvOpSource, SpvOpSourceExtension, SpvOpName, SpvOpMemberName -> 0;
            case SpvOpLine, SpvOpNoLine, SpvOpModuleProcessed, SpvOpExtension, SpvOpCapability, SpvOpMemoryModel -> 0;
            case OP_ENTRY_POINT, SpvOpExecutionMode, SpvOpExecutionModeId, SpvOpTypeForwardPointer -> 0;
            case SpvOpDecorate, SpvOpDecorateId, SpvOpDecorateString, SpvOpGroupDecorate -> 0;
            case SpvOpMemberDecorate, SpvOpMemberDecorateString, SpvOpGroupMemberDecorate, SpvOpFunctionEnd -> 0;
            case SpvOpStore, SpvOpCopyMemory, SpvOpCopyMemorySized, SpvOpImageWrite, SpvOpAtomicStore -> 0;
            case SpvOpEmitVertex, SpvOpEndPrimitive, SpvOpEmitStreamVertex, SpvOpEndStreamPrimitive -> 0;
            case SpvOpControlBarrier, SpvOpMemoryBarrier, SpvOpLoopMerge, SpvOpSelectionMerge -> 0;
            case SpvOpDemoteToHelperInvocation, SpvOpAssumeTrueKHR -> 0;
            case SpvOpString, SpvOpExtInstImport, SpvOpDecorationGroup, SpvOpLabel -> 1;
            default -> isType(opcode) ? 1 : isTerminator(opcode) ? 0 : 2;
        };
    }

    public static boolean isType(int opcode) {
        return opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction;
    }

    /** Specialisation constants and undefined values count too. */
    public static boolean isConstant(int opcode) {
        return (opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp)
                || opcode == SpvOpUndef
                || opcode == SpvOpConstantCompositeReplicateEXT
                || opcode == SpvOpSpecConstantCompositeReplicateEXT;
    }

    static boolean isTerminator(int opcode) {
        return (opcode >= SpvOpBranch && opcode <= SpvOpUnreachable) || opcode == SpvOpTerminateInvocation;
    }

    public static boolean isAccessChain(int opcode) {
        return opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain || opcode == SpvOpPtrAccessChain;
    }

    public static boolean isAtomic(int opcode) {
        return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor)
                || opcode == SpvOpAtomicFAddEXT
                || opcode == SpvOpAtomicFMinEXT
                || opcode == SpvOpAtomicFMaxEXT;
    }

    public static boolean isDerivative(int opcode) {
        return opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse;
    }

    /** Whether it takes a derivative, also to choose a level of detail. */
    public static boolean isGradient(int opcode) {
        return isDerivative(opcode)
                || opcode == SpvOpImageSampleImplicitLod
                || opcode == SpvOpImageSampleDrefImplicitLod
                || opcode == SpvOpImageSampleProjImplicitLod
                || opcode == SpvOpImageSampleProjDrefImplicitLod
                || opcode == SpvOpImageQueryLod;
    }

    public static boolean isSubgroupOperation(int opcode) {
        return (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap)
                || (opcode >= SpvOpSubgroupAllKHR && opcode <= SpvOpSubgroupReadInvocationKHR)
                || opcode == SpvOpSubgroupBallotKHR
                || opcode == SpvOpSubgroupFirstInvocationKHR;
    }

    /** The word of an image instruction's mask of operands, or 0 for any other instruction. */
    public static int imageOperandsWord(int opcode) {
        return switch (opcode) {
            case SpvOpImageWrite -> 4;
            case SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod, SpvOpImageFetch, SpvOpImageRead -> 5;
            case SpvOpImageSampleProjImplicitLod, SpvOpImageSampleProjExplicitLod -> 5;
            case SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod, SpvOpImageGather -> 6;
            case SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSampleProjDrefExplicitLod, SpvOpImageDrefGather -> 6;
            default -> 0;
        };
    }

    /** The scopes among memory operands are constants that nothing here needs, so they do not count. */
    static boolean isValue(Instruction instruction, int index) {
        int opcode = instruction.opcode;
        if (index <= (instruction.result == 0 ? 0 : 2)) {
            return false;
        }
        if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor) {
            return index != 4;
        }
        return switch (opcode) {
            case SpvOpBranch -> false;
            case SpvOpBranchConditional, SpvOpSwitch -> index == 1;
            case SpvOpStore, SpvOpCopyMemory -> index <= 2;
            case SpvOpLoad, SpvOpCompositeExtract, SpvOpArrayLength -> index == 3;
            case SpvOpCompositeInsert, SpvOpVectorShuffle, SpvOpSDot, SpvOpUDot, SpvOpSUDot -> index <= 4;
            case SpvOpSDotAccSat, SpvOpUDotAccSat, SpvOpSUDotAccSat -> index <= 5;
            case SpvOpVariable, SpvOpFunctionCall -> index >= 4;
            case SpvOpExtInst -> index >= 5;
            case OP_PRINT -> index >= 6;
            case SpvOpPhi -> index % 2 == 1;
            case SpvOpGroupNonUniformBallotBitCount -> index != 4;
            default -> index != imageOperandsWord(opcode);
        };
    }
}
