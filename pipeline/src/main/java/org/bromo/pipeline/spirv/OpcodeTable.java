package org.bromo.pipeline.spirv;

import static org.bromo.pipeline.spirv.OpcodeTable.Family.*;
import static org.lwjgl.util.spvc.Spv.*;

import org.jspecify.annotations.Nullable;

/**
 * The table of the opcodes that Bromo knows, after the "Instructions" chapter of SPIR-V. A new opcode is one row here,
 * and {@link Grammar} answers all questions about it from that row. An entry point that reaches an opcode without a row
 * is refused.
 */
final class OpcodeTable {
    /** The groups of instructions that the parser and the analyses treat alike. */
    enum Family {
        /** The parser drops these, since no result depends on them. */
        DEBUG,
        TYPE,
        CONSTANT,
        TERMINATOR,
        ACCESS_CHAIN,
        ATOMIC,
        DERIVATIVE,
        /** These take derivatives of their coordinate to choose a level of detail. */
        IMPLICIT_LOD,
        SUBGROUP,
        /** All invocations of a subgroup do these together, on matrices that they share. */
        COOPERATIVE,
        /** The first operand of these points to a ray query. */
        RAY_QUERY,
        OTHER,
        /** The opcode has no row. */
        UNKNOWN
    }

    /**
     * The shape of one instruction.
     *
     * @param resultWord the word that holds the result's ID, or 0 if there is no result
     * @param operands a letter for each word after the result: {@code v} for an ID whose definition the instruction
     *     needs, {@code m} for a mask of image operands, and {@code -} for anything else, such as a literal or a label.
     *     The last letter repeats to the end of the instruction; a final {@code *} repeats the whole pattern instead.
     */
    record Row(int opcode, int resultWord, Family family, String operands) {
        boolean isValue(int word) {
            int operand = word - resultWord - 1;
            int last = operands.length() - 1;
            return operand >= 0
                    && operands.charAt(operands.charAt(last) == '*' ? operand % last : Math.min(operand, last)) == 'v';
        }

        int imageOperandsWord() {
            int operand = operands.indexOf('m');
            return operand < 0 ? 0 : resultWord + 1 + operand;
        }
    }

    // An instruction has no result, or a result in word 1, or a type in word 1 and a result in word 2.
    static final int NO_RESULT = 0;
    static final int UNTYPED = 1;
    static final int TYPED = 2;

    private static final Row[] ROWS = {
        // These rows describe the module.
        row(SpvOpNop, NO_RESULT, DEBUG, "-"),
        row(SpvOpSourceContinued, NO_RESULT, DEBUG, "-"),
        row(SpvOpSource, NO_RESULT, DEBUG, "-"),
        row(SpvOpSourceExtension, NO_RESULT, DEBUG, "-"),
        row(SpvOpMemberName, NO_RESULT, DEBUG, "-"),
        row(SpvOpLine, NO_RESULT, DEBUG, "-"),
        row(SpvOpNoLine, NO_RESULT, DEBUG, "-"),
        row(SpvOpModuleProcessed, NO_RESULT, DEBUG, "-"),
        row(SpvOpString, UNTYPED, DEBUG, "-"),
        row(SpvOpAssumeTrueKHR, NO_RESULT, DEBUG),
        row(SpvOpName, NO_RESULT, OTHER, "-"),
        row(SpvOpExtension, NO_RESULT, OTHER, "-"),
        row(SpvOpCapability, NO_RESULT, OTHER, "-"),
        row(SpvOpMemoryModel, NO_RESULT, OTHER, "-"),
        row(Grammar.OP_ENTRY_POINT, NO_RESULT, OTHER, "-"),
        row(SpvOpExecutionMode, NO_RESULT, OTHER, "-"),
        row(SpvOpExecutionModeId, NO_RESULT, OTHER, "-"),
        row(SpvOpExtInstImport, UNTYPED, OTHER, "-"),
        row(SpvOpDecorationGroup, UNTYPED, OTHER, "-"),
        row(SpvOpDecorate, NO_RESULT, OTHER, "-"),
        row(SpvOpDecorateId, NO_RESULT, OTHER, "-"),
        row(SpvOpDecorateString, NO_RESULT, OTHER, "-"),
        row(SpvOpMemberDecorate, NO_RESULT, OTHER, "-"),
        row(SpvOpMemberDecorateString, NO_RESULT, OTHER, "-"),
        row(SpvOpGroupDecorate, NO_RESULT, OTHER, "-"),
        row(SpvOpGroupMemberDecorate, NO_RESULT, OTHER, "-"),
        // These rows declare types and constants. A pointer type may name its pointee before that is declared.
        row(SpvOpTypeVoid, UNTYPED, TYPE),
        row(SpvOpTypeBool, UNTYPED, TYPE),
        row(SpvOpTypeSampler, UNTYPED, TYPE),
        row(SpvOpTypeSampledImage, UNTYPED, TYPE),
        row(SpvOpTypeCooperativeMatrixKHR, UNTYPED, TYPE),
        row(SpvOpTypeAccelerationStructureKHR, UNTYPED, TYPE),
        row(SpvOpTypeRayQueryKHR, UNTYPED, TYPE),
        row(SpvOpTypeArray, UNTYPED, TYPE),
        row(SpvOpTypeRuntimeArray, UNTYPED, TYPE),
        row(SpvOpTypeStruct, UNTYPED, TYPE),
        row(SpvOpTypeFunction, UNTYPED, TYPE),
        row(SpvOpTypeInt, UNTYPED, TYPE, "-"),
        row(SpvOpTypeFloat, UNTYPED, TYPE, "-"),
        row(SpvOpTypeOpaque, UNTYPED, TYPE, "-"),
        row(SpvOpTypePointer, UNTYPED, TYPE, "-"),
        row(SpvOpTypeVector, UNTYPED, TYPE, "v-"),
        row(SpvOpTypeMatrix, UNTYPED, TYPE, "v-"),
        row(SpvOpTypeImage, UNTYPED, TYPE, "v-"),
        row(SpvOpTypeForwardPointer, NO_RESULT, OTHER, "-"),
        row(SpvOpUndef, TYPED, CONSTANT),
        row(SpvOpConstantTrue, TYPED, CONSTANT),
        row(SpvOpConstantFalse, TYPED, CONSTANT),
        row(SpvOpConstantNull, TYPED, CONSTANT),
        row(SpvOpConstantComposite, TYPED, CONSTANT),
        row(SpvOpConstantCompositeReplicateEXT, TYPED, CONSTANT),
        row(SpvOpSpecConstantTrue, TYPED, CONSTANT),
        row(SpvOpSpecConstantFalse, TYPED, CONSTANT),
        row(SpvOpSpecConstantComposite, TYPED, CONSTANT),
        row(SpvOpSpecConstantCompositeReplicateEXT, TYPED, CONSTANT),
        row(SpvOpConstant, TYPED, CONSTANT, "-"),
        row(SpvOpSpecConstant, TYPED, CONSTANT, "-"),
        row(SpvOpConstantSampler, TYPED, CONSTANT, "-"),
        row(SpvOpSpecConstantOp, TYPED, CONSTANT, "-v"),
        // These rows make functions and their control flow.
        row(SpvOpFunction, TYPED, OTHER, "-"),
        row(SpvOpFunctionParameter, TYPED, OTHER),
        row(SpvOpFunctionEnd, NO_RESULT, OTHER),
        row(SpvOpFunctionCall, TYPED, OTHER, "-v"),
        row(SpvOpExtInst, TYPED, OTHER, "--v"),
        row(SpvOpExtInstWithForwardRefsKHR, TYPED, OTHER, "--v"),
        row(SpvOpLabel, UNTYPED, OTHER),
        row(SpvOpPhi, TYPED, OTHER, "v-*"),
        row(SpvOpLoopMerge, NO_RESULT, OTHER, "-"),
        row(SpvOpSelectionMerge, NO_RESULT, OTHER, "-"),
        row(SpvOpBranch, NO_RESULT, TERMINATOR, "-"),
        row(SpvOpBranchConditional, NO_RESULT, TERMINATOR, "v-"),
        row(SpvOpSwitch, NO_RESULT, TERMINATOR, "v-"),
        row(SpvOpReturn, NO_RESULT, TERMINATOR),
        row(SpvOpReturnValue, NO_RESULT, TERMINATOR),
        row(SpvOpKill, NO_RESULT, TERMINATOR),
        row(SpvOpTerminateInvocation, NO_RESULT, TERMINATOR),
        row(SpvOpUnreachable, NO_RESULT, TERMINATOR),
        row(SpvOpDemoteToHelperInvocation, NO_RESULT, OTHER),
        row(SpvOpIsHelperInvocationEXT, TYPED, OTHER),
        row(SpvOpExpectKHR, TYPED, OTHER),
        row(SpvOpReadClockKHR, TYPED, OTHER),
        row(SpvOpEmitVertex, NO_RESULT, OTHER),
        row(SpvOpEndPrimitive, NO_RESULT, OTHER),
        row(SpvOpEmitStreamVertex, NO_RESULT, OTHER),
        row(SpvOpEndStreamPrimitive, NO_RESULT, OTHER),
        row(SpvOpSetMeshOutputsEXT, NO_RESULT, OTHER),
        row(SpvOpEmitMeshTasksEXT, NO_RESULT, TERMINATOR),
        row(SpvOpTraceRayKHR, NO_RESULT, OTHER),
        row(SpvOpExecuteCallableKHR, NO_RESULT, OTHER),
        row(SpvOpReportIntersectionKHR, TYPED, OTHER),
        row(SpvOpIgnoreIntersectionKHR, NO_RESULT, TERMINATOR),
        row(SpvOpTerminateRayKHR, NO_RESULT, TERMINATOR),
        // These rows access memory. The scopes among memory operands are constants that no analysis needs.
        row(SpvOpVariable, TYPED, OTHER, "-v"),
        row(SpvOpLoad, TYPED, OTHER, "v-"),
        row(SpvOpArrayLength, TYPED, OTHER, "v-"),
        row(SpvOpStore, NO_RESULT, OTHER, "vv-"),
        row(SpvOpCopyMemory, NO_RESULT, OTHER, "vv-"),
        row(SpvOpAccessChain, TYPED, ACCESS_CHAIN),
        row(SpvOpInBoundsAccessChain, TYPED, ACCESS_CHAIN),
        row(SpvOpPtrAccessChain, TYPED, ACCESS_CHAIN),
        row(SpvOpPtrEqual, TYPED, OTHER),
        row(SpvOpPtrNotEqual, TYPED, OTHER),
        row(SpvOpPtrDiff, TYPED, OTHER),
        row(SpvOpControlBarrier, NO_RESULT, OTHER),
        row(SpvOpMemoryBarrier, NO_RESULT, OTHER),
        row(SpvOpBeginInvocationInterlockEXT, NO_RESULT, OTHER),
        row(SpvOpEndInvocationInterlockEXT, NO_RESULT, OTHER),
        row(SpvOpAtomicStore, NO_RESULT, ATOMIC),
        row(SpvOpAtomicLoad, TYPED, ATOMIC),
        row(SpvOpAtomicExchange, TYPED, ATOMIC),
        row(SpvOpAtomicCompareExchange, TYPED, ATOMIC),
        row(SpvOpAtomicCompareExchangeWeak, TYPED, ATOMIC),
        row(SpvOpAtomicIIncrement, TYPED, ATOMIC),
        row(SpvOpAtomicIDecrement, TYPED, ATOMIC),
        row(SpvOpAtomicIAdd, TYPED, ATOMIC),
        row(SpvOpAtomicISub, TYPED, ATOMIC),
        row(SpvOpAtomicSMin, TYPED, ATOMIC),
        row(SpvOpAtomicUMin, TYPED, ATOMIC),
        row(SpvOpAtomicSMax, TYPED, ATOMIC),
        row(SpvOpAtomicUMax, TYPED, ATOMIC),
        row(SpvOpAtomicAnd, TYPED, ATOMIC),
        row(SpvOpAtomicOr, TYPED, ATOMIC),
        row(SpvOpAtomicXor, TYPED, ATOMIC),
        row(SpvOpAtomicFAddEXT, TYPED, ATOMIC),
        row(SpvOpAtomicFMinEXT, TYPED, ATOMIC),
        row(SpvOpAtomicFMaxEXT, TYPED, ATOMIC),
        // These rows access images and take derivatives.
        row(SpvOpSampledImage, TYPED, OTHER),
        row(SpvOpImage, TYPED, OTHER),
        row(SpvOpImageTexelPointer, TYPED, OTHER),
        row(SpvOpImageQuerySizeLod, TYPED, OTHER),
        row(SpvOpImageQuerySize, TYPED, OTHER),
        row(SpvOpImageQueryLevels, TYPED, OTHER),
        row(SpvOpImageQuerySamples, TYPED, OTHER),
        row(SpvOpImageQueryLod, TYPED, IMPLICIT_LOD),
        row(SpvOpImageSampleImplicitLod, TYPED, IMPLICIT_LOD, "vvmv"),
        row(SpvOpImageSampleProjImplicitLod, TYPED, IMPLICIT_LOD, "vvmv"),
        row(SpvOpImageSampleDrefImplicitLod, TYPED, IMPLICIT_LOD, "vvvmv"),
        row(SpvOpImageSampleProjDrefImplicitLod, TYPED, IMPLICIT_LOD, "vvvmv"),
        row(SpvOpImageSampleExplicitLod, TYPED, OTHER, "vvmv"),
        row(SpvOpImageSampleProjExplicitLod, TYPED, OTHER, "vvmv"),
        row(SpvOpImageFetch, TYPED, OTHER, "vvmv"),
        row(SpvOpImageRead, TYPED, OTHER, "vvmv"),
        row(SpvOpImageSampleDrefExplicitLod, TYPED, OTHER, "vvvmv"),
        row(SpvOpImageSampleProjDrefExplicitLod, TYPED, OTHER, "vvvmv"),
        row(SpvOpImageGather, TYPED, OTHER, "vvvmv"),
        row(SpvOpImageDrefGather, TYPED, OTHER, "vvvmv"),
        row(SpvOpImageWrite, NO_RESULT, OTHER, "vvvmv"),
        row(SpvOpImageSparseTexelsResident, TYPED, OTHER),
        row(SpvOpDPdx, TYPED, DERIVATIVE),
        row(SpvOpDPdy, TYPED, DERIVATIVE),
        row(SpvOpFwidth, TYPED, DERIVATIVE),
        row(SpvOpDPdxFine, TYPED, DERIVATIVE),
        row(SpvOpDPdyFine, TYPED, DERIVATIVE),
        row(SpvOpFwidthFine, TYPED, DERIVATIVE),
        row(SpvOpDPdxCoarse, TYPED, DERIVATIVE),
        row(SpvOpDPdyCoarse, TYPED, DERIVATIVE),
        row(SpvOpFwidthCoarse, TYPED, DERIVATIVE),
        // These rows build, take apart and convert values.
        row(SpvOpCompositeConstruct, TYPED, OTHER),
        row(SpvOpCompositeConstructReplicateEXT, TYPED, OTHER),
        row(SpvOpCompositeExtract, TYPED, OTHER, "v-"),
        row(SpvOpCompositeInsert, TYPED, OTHER, "vv-"),
        row(SpvOpVectorShuffle, TYPED, OTHER, "vv-"),
        row(SpvOpVectorExtractDynamic, TYPED, OTHER),
        row(SpvOpVectorInsertDynamic, TYPED, OTHER),
        row(SpvOpCopyObject, TYPED, OTHER),
        row(SpvOpCopyLogical, TYPED, OTHER),
        row(SpvOpTranspose, TYPED, OTHER),
        row(SpvOpConvertFToU, TYPED, OTHER),
        row(SpvOpConvertFToS, TYPED, OTHER),
        row(SpvOpConvertSToF, TYPED, OTHER),
        row(SpvOpConvertUToF, TYPED, OTHER),
        row(SpvOpUConvert, TYPED, OTHER),
        row(SpvOpSConvert, TYPED, OTHER),
        row(SpvOpFConvert, TYPED, OTHER),
        row(SpvOpQuantizeToF16, TYPED, OTHER),
        row(SpvOpConvertPtrToU, TYPED, OTHER),
        row(SpvOpConvertUToPtr, TYPED, OTHER),
        row(SpvOpBitcast, TYPED, OTHER),
        // These rows do arithmetic.
        row(SpvOpSNegate, TYPED, OTHER),
        row(SpvOpFNegate, TYPED, OTHER),
        row(SpvOpIAdd, TYPED, OTHER),
        row(SpvOpFAdd, TYPED, OTHER),
        row(SpvOpISub, TYPED, OTHER),
        row(SpvOpFSub, TYPED, OTHER),
        row(SpvOpIMul, TYPED, OTHER),
        row(SpvOpFMul, TYPED, OTHER),
        row(SpvOpUDiv, TYPED, OTHER),
        row(SpvOpSDiv, TYPED, OTHER),
        row(SpvOpFDiv, TYPED, OTHER),
        row(SpvOpUMod, TYPED, OTHER),
        row(SpvOpSRem, TYPED, OTHER),
        row(SpvOpSMod, TYPED, OTHER),
        row(SpvOpFRem, TYPED, OTHER),
        row(SpvOpFMod, TYPED, OTHER),
        row(SpvOpFmaKHR, TYPED, OTHER),
        row(SpvOpIAddCarry, TYPED, OTHER),
        row(SpvOpISubBorrow, TYPED, OTHER),
        row(SpvOpUMulExtended, TYPED, OTHER),
        row(SpvOpSMulExtended, TYPED, OTHER),
        row(SpvOpVectorTimesScalar, TYPED, OTHER),
        row(SpvOpMatrixTimesScalar, TYPED, OTHER),
        row(SpvOpVectorTimesMatrix, TYPED, OTHER),
        row(SpvOpMatrixTimesVector, TYPED, OTHER),
        row(SpvOpMatrixTimesMatrix, TYPED, OTHER),
        row(SpvOpOuterProduct, TYPED, OTHER),
        row(SpvOpDot, TYPED, OTHER),
        row(SpvOpSDot, TYPED, OTHER, "vv-"),
        row(SpvOpUDot, TYPED, OTHER, "vv-"),
        row(SpvOpSUDot, TYPED, OTHER, "vv-"),
        row(SpvOpSDotAccSat, TYPED, OTHER, "vvv-"),
        row(SpvOpUDotAccSat, TYPED, OTHER, "vvv-"),
        row(SpvOpSUDotAccSat, TYPED, OTHER, "vvv-"),
        row(SpvOpShiftRightLogical, TYPED, OTHER),
        row(SpvOpShiftRightArithmetic, TYPED, OTHER),
        row(SpvOpShiftLeftLogical, TYPED, OTHER),
        row(SpvOpBitwiseOr, TYPED, OTHER),
        row(SpvOpBitwiseXor, TYPED, OTHER),
        row(SpvOpBitwiseAnd, TYPED, OTHER),
        row(SpvOpNot, TYPED, OTHER),
        row(SpvOpBitFieldInsert, TYPED, OTHER),
        row(SpvOpBitFieldSExtract, TYPED, OTHER),
        row(SpvOpBitFieldUExtract, TYPED, OTHER),
        row(SpvOpBitReverse, TYPED, OTHER),
        row(SpvOpBitCount, TYPED, OTHER),
        // These rows compare and choose.
        row(SpvOpAny, TYPED, OTHER),
        row(SpvOpAll, TYPED, OTHER),
        row(SpvOpIsNan, TYPED, OTHER),
        row(SpvOpIsInf, TYPED, OTHER),
        row(SpvOpLogicalEqual, TYPED, OTHER),
        row(SpvOpLogicalNotEqual, TYPED, OTHER),
        row(SpvOpLogicalOr, TYPED, OTHER),
        row(SpvOpLogicalAnd, TYPED, OTHER),
        row(SpvOpLogicalNot, TYPED, OTHER),
        row(SpvOpSelect, TYPED, OTHER),
        row(SpvOpIEqual, TYPED, OTHER),
        row(SpvOpINotEqual, TYPED, OTHER),
        row(SpvOpUGreaterThan, TYPED, OTHER),
        row(SpvOpSGreaterThan, TYPED, OTHER),
        row(SpvOpUGreaterThanEqual, TYPED, OTHER),
        row(SpvOpSGreaterThanEqual, TYPED, OTHER),
        row(SpvOpULessThan, TYPED, OTHER),
        row(SpvOpSLessThan, TYPED, OTHER),
        row(SpvOpULessThanEqual, TYPED, OTHER),
        row(SpvOpSLessThanEqual, TYPED, OTHER),
        row(SpvOpFOrdEqual, TYPED, OTHER),
        row(SpvOpFUnordEqual, TYPED, OTHER),
        row(SpvOpFOrdNotEqual, TYPED, OTHER),
        row(SpvOpFUnordNotEqual, TYPED, OTHER),
        row(SpvOpFOrdGreaterThan, TYPED, OTHER),
        row(SpvOpFUnordGreaterThan, TYPED, OTHER),
        row(SpvOpFOrdGreaterThanEqual, TYPED, OTHER),
        row(SpvOpFUnordGreaterThanEqual, TYPED, OTHER),
        row(SpvOpFOrdLessThan, TYPED, OTHER),
        row(SpvOpFUnordLessThan, TYPED, OTHER),
        row(SpvOpFOrdLessThanEqual, TYPED, OTHER),
        row(SpvOpFUnordLessThanEqual, TYPED, OTHER),
        // These rows work across a subgroup.
        row(SpvOpGroupNonUniformElect, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformAll, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformAny, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformAllEqual, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBroadcast, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBroadcastFirst, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBallot, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformInverseBallot, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBallotBitExtract, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBallotFindLSB, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBallotFindMSB, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformShuffle, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformShuffleXor, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformShuffleUp, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformShuffleDown, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformRotateKHR, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformQuadBroadcast, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformQuadSwap, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformQuadAllKHR, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformQuadAnyKHR, TYPED, SUBGROUP),
        row(SpvOpGroupNonUniformBallotBitCount, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformIAdd, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformFAdd, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformIMul, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformFMul, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformSMin, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformUMin, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformFMin, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformSMax, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformUMax, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformFMax, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformBitwiseAnd, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformBitwiseOr, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformBitwiseXor, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformLogicalAnd, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformLogicalOr, TYPED, SUBGROUP, "v-v"),
        row(SpvOpGroupNonUniformLogicalXor, TYPED, SUBGROUP, "v-v"),
        row(SpvOpSubgroupBallotKHR, TYPED, SUBGROUP),
        row(SpvOpSubgroupFirstInvocationKHR, TYPED, SUBGROUP),
        row(SpvOpSubgroupReadInvocationKHR, TYPED, SUBGROUP),
        row(SpvOpSubgroupAllKHR, TYPED, SUBGROUP),
        row(SpvOpSubgroupAnyKHR, TYPED, SUBGROUP),
        row(SpvOpSubgroupAllEqualKHR, TYPED, SUBGROUP),

        // These rows work on ray queries.
        row(SpvOpConvertUToAccelerationStructureKHR, TYPED, OTHER),
        row(SpvOpRayQueryInitializeKHR, NO_RESULT, RAY_QUERY),
        row(SpvOpRayQueryTerminateKHR, NO_RESULT, RAY_QUERY),
        row(SpvOpRayQueryGenerateIntersectionKHR, NO_RESULT, RAY_QUERY),
        row(SpvOpRayQueryConfirmIntersectionKHR, NO_RESULT, RAY_QUERY),
        row(SpvOpRayQueryProceedKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetRayTMinKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetRayFlagsKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetWorldRayOriginKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetWorldRayDirectionKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionTypeKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionTKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionInstanceIdKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionGeometryIndexKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionBarycentricsKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionFrontFaceKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionObjectRayOriginKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionObjectRayDirectionKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionObjectToWorldKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionWorldToObjectKHR, TYPED, RAY_QUERY),
        row(SpvOpRayQueryGetIntersectionTriangleVertexPositionsKHR, TYPED, RAY_QUERY),

        // These rows work on cooperative matrices.
        row(SpvOpCooperativeMatrixLoadKHR, TYPED, Family.COOPERATIVE, "vvv-"),
        row(SpvOpCooperativeMatrixStoreKHR, NO_RESULT, Family.COOPERATIVE, "vvvv-"),
        row(SpvOpCooperativeMatrixMulAddKHR, TYPED, Family.COOPERATIVE, "vvv-"),
        row(SpvOpCooperativeMatrixLengthKHR, TYPED, OTHER),
    };

    private static final Row PRINT = row(Grammar.OP_PRINT, NO_RESULT, OTHER, "-----v");

    /** An unknown instruction defines nothing, and any of its words may be an ID. */
    private static final Row NO_ROW = row(-1, NO_RESULT, UNKNOWN);

    private static final @Nullable Row[] BY_OPCODE = index();

    private OpcodeTable() {}

    /**
     * Returns the opcode that an {@code OpImageSparse} instruction is read as, and any other opcode unchanged. The two
     * differ only in their results.
     */
    static int withoutResidency(int opcode) {
        if (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather) {
            return opcode - SpvOpImageSparseSampleImplicitLod + SpvOpImageSampleImplicitLod;
        }
        return opcode == SpvOpImageSparseRead ? SpvOpImageRead : opcode;
    }

    /** Returns the row of an opcode, or a row of the family {@code UNKNOWN}. */
    static Row of(int opcode) {
        Row row = opcode >= 0 && opcode < BY_OPCODE.length ? BY_OPCODE[opcode] : null;
        return row != null ? row : opcode == Grammar.OP_PRINT ? PRINT : NO_ROW;
    }

    private static Row row(int opcode, int resultWord, Family family) {
        return row(opcode, resultWord, family, "v");
    }

    private static Row row(int opcode, int resultWord, Family family, String operands) {
        return new Row(opcode, resultWord, family, operands);
    }

    private static @Nullable Row[] index() {
        int highest = 0;
        for (Row row : ROWS) {
            highest = Math.max(highest, row.opcode);
        }
        @Nullable Row[] byOpcode = new Row[highest + 1];
        for (Row row : ROWS) {
            if (byOpcode[row.opcode] != null) {
                throw new IllegalStateException("opcode " + row.opcode + " has two rows");
            }
            byOpcode[row.opcode] = row;
        }
        return byOpcode;
    }
}
