package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/** Sends each instruction that is not control flow to the class that lowers it. */
final class Operations {
    private Operations() {}

    static void lower(Lowering l, Instruction instruction) {
        int opcode = instruction.opcode;
        switch (opcode) {
            // An undefined value is made where it is used, like a constant. An unused one may have a type of no size.
            case SpvOpUndef -> {}
            // Only a checked shader prints, and the sanitizer adds that code.
            case Grammar.OP_PRINT -> {}
            // The rasterizer keeps fragments that overlap out of one batch, so the whole shader is a critical section.
            case SpvOpBeginInvocationInterlockEXT, SpvOpEndInvocationInterlockEXT -> {}
            case SpvOpVariable -> l.define(instruction.result, l.storage().declare(instruction));
            case SpvOpAccessChain, SpvOpInBoundsAccessChain, SpvOpPtrAccessChain ->
                l.define(instruction.result, MemoryInstructions.chain(l, instruction));
            case SpvOpImageTexelPointer -> l.define(instruction.result, ImageInstructions.pointer(l, instruction));
            case SpvOpCopyObject, SpvOpCopyLogical, SpvOpExpectKHR ->
                l.alias(instruction.result, instruction.operand(0));
            case SpvOpLoad -> l.define(instruction.result, MemoryInstructions.load(l, instruction));
            case SpvOpSelect -> BindingChoice.select(l, instruction);
            case SpvOpStore -> MemoryInstructions.store(l, instruction);
            case SpvOpCopyMemory -> MemoryInstructions.copy(l, instruction);
            case SpvOpAtomicStore -> Atomics.store(l, instruction);
            case SpvOpControlBarrier, SpvOpMemoryBarrier -> Atomics.barrier(l, instruction);
            case SpvOpCooperativeMatrixStoreKHR -> new CooperativeAccess(l, instruction).store();
            case SpvOpImageWrite -> ImageInstructions.write(l, instruction);
            case SpvOpEmitVertex,
                    SpvOpEndPrimitive,
                    SpvOpEmitStreamVertex,
                    SpvOpEndStreamPrimitive,
                    SpvOpSetMeshOutputsEXT -> l.stageLowering().emit(instruction);
            default -> {
                if (Grammar.isRayQuery(opcode)) {
                    new RayQuery(l, instruction).lower();
                } else if (instruction.type == 0) {
                    throw unknown(instruction);
                } else {
                    l.define(instruction.result, result(l, instruction));
                }
            }
        }
    }

    private static Value[] result(Lowering l, Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode >= SpvOpSampledImage && opcode <= SpvOpImageQuerySamples) {
            return ImageInstructions.lower(l, instruction);
        }
        if (Grammar.isAtomic(opcode)) {
            return new Value[] {Atomics.lower(l, instruction)};
        }
        if (Grammar.isSubgroupOperation(opcode)) {
            return new Subgroups(l, instruction).lower();
        }
        if (Grammar.isDerivative(opcode)) {
            return Derivatives.lower(l, instruction);
        }
        return switch (opcode) {
            case SpvOpExtInst -> GlslInstructions.lower(l, instruction);
            case SpvOpCooperativeMatrixLoadKHR -> new CooperativeAccess(l, instruction).load();
            case SpvOpCooperativeMatrixMulAddKHR -> CooperativeMatrices.multiplyAdd(l, instruction);
            case SpvOpConvertUToAccelerationStructureKHR -> RayQuery.structureAt(l, instruction);
            case SpvOpIsHelperInvocationEXT -> new Value[] {l.isHelper()};
            case SpvOpImageSparseTexelsResident -> new Value[] {ImageInstructions.isResident(l, instruction)};
            case SpvOpArrayLength -> new Value[] {MemoryInstructions.arrayLength(l, instruction)};
            case SpvOpPtrEqual, SpvOpPtrNotEqual, SpvOpPtrDiff ->
                new Value[] {MemoryInstructions.compare(l, instruction)};
            default -> compute(l, instruction);
        };
    }

    /**
     * Lowers an instruction whose result follows from its operands alone. A specialisation constant may use these too.
     */
    static Value[] compute(Lowering l, Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode >= SpvOpConvertFToU && opcode <= SpvOpBitcast) {
            return Conversions.lower(l, instruction);
        }
        if (opcode >= SpvOpSDot && opcode <= SpvOpSUDotAccSat) {
            return new Value[] {IntegerProducts.dot(l, instruction)};
        }
        return switch (opcode) {
            case SpvOpCompositeConstruct -> Composites.construct(l, instruction);
            case SpvOpCompositeConstructReplicateEXT -> Composites.replicate(l, instruction);
            case SpvOpCompositeExtract -> Composites.extract(l, instruction);
            case SpvOpCompositeInsert -> Composites.insert(l, instruction);
            case SpvOpVectorShuffle -> Composites.shuffle(l, instruction);
            case SpvOpVectorExtractDynamic -> Composites.extractDynamic(l, instruction);
            case SpvOpVectorInsertDynamic -> Composites.insertDynamic(l, instruction);
            case SpvOpSelect -> Composites.select(l, instruction);
            case SpvOpCooperativeMatrixLengthKHR -> CooperativeMatrices.length(l, instruction);
            case SpvOpAny, SpvOpAll -> Composites.reduce(l, instruction);
            case SpvOpTranspose,
                    SpvOpVectorTimesScalar,
                    SpvOpMatrixTimesScalar,
                    SpvOpVectorTimesMatrix,
                    SpvOpMatrixTimesVector,
                    SpvOpMatrixTimesMatrix,
                    SpvOpOuterProduct,
                    SpvOpDot -> Matrices.lower(l, instruction);
            case SpvOpIAddCarry, SpvOpISubBorrow, SpvOpUMulExtended, SpvOpSMulExtended ->
                IntegerProducts.extended(l, instruction);
            default -> ScalarOperations.lower(l, instruction);
        };
    }

    static SpirvException unknown(Instruction instruction) {
        return SpirvException.unsupportedOpcode(instruction.opcode);
    }
}
