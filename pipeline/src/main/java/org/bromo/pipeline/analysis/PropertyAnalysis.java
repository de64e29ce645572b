package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.BitSet;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.FlowStep;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;

/** Finds an entry point's {@link ShaderProperties}. */
final class PropertyAnalysis {
    private final SpirvModule module;
    private final Decorations decorations;
    private final VariableUses variables;
    private final DeadInserts dead;

    /** The functions that read a value which another workgroup may change, also through a call. */
    private final BitSet watching = new BitSet();

    private final BitSet coherent = new BitSet();
    private boolean writesImages;
    private boolean writesBuffers;
    private boolean readsInputAttachments;
    private boolean usesAtomics;
    private boolean usesControlBarriers;
    private boolean usesSharedMemory;
    private boolean usesCentroid;
    private boolean usesSampleQualifier;
    private boolean readsSample;
    private boolean discards;
    private boolean writesDepth;
    private boolean writesStencil;
    private boolean writesSampleMask;
    private boolean usesGradients;
    private boolean usesQuads;
    private boolean usesSubgroups;
    private boolean spins;

    private PropertyAnalysis(SpirvModule module, VariableUses variables, DeadInserts dead) {
        this.module = module;
        this.decorations = module.decorations();
        this.variables = variables;
        this.dead = dead;
    }

    static ShaderProperties of(
            SpirvModule module, EntryPoint entry, CallGraph calls, VariableUses variables, DeadInserts dead) {
        PropertyAnalysis found = new PropertyAnalysis(module, variables, dead);
        for (Instruction variable : variables.globals()) {
            found.variable(variable);
        }
        for (int id : entry.variables()) {
            // Vulkan counts the whole interface as statically used.
            Instruction variable = module.definition(id);
            if (variable.opcode == SpvOpVariable && variable.word(3) == SpvStorageClassInput) {
                found.variable(variable);
            }
        }
        for (Function function : calls.functions()) {
            found.function(function);
        }
        return found.properties(entry);
    }

    private ShaderProperties properties(EntryPoint entry) {
        boolean fragment = entry.stage().shadesFragments();
        return new ShaderProperties(
                writesImages,
                writesBuffers,
                readsInputAttachments,
                usesAtomics,
                usesControlBarriers,
                usesSharedMemory,
                fragment && usesCentroid,
                fragment && usesSampleQualifier,
                fragment && (usesSampleQualifier || readsSample),
                discards,
                writesDepth,
                writesStencil,
                writesSampleMask,
                entry.mode(SpvExecutionModeEarlyFragmentTests) != null,
                usesGradients,
                fragment && (usesGradients || usesQuads),
                usesSubgroups,
                spins);
    }

    private void variable(Instruction variable) {
        int storage = variable.word(3);
        Instruction type = module.elementType(variable);
        usesSharedMemory |= storage == SpvStorageClassWorkgroup;
        readsInputAttachments |= type.opcode == SpvOpTypeImage && type.word(3) == SpvDimSubpassData;
        decorated(variable, variable.result, Decorations.SELF);
        for (int member = 0; type.opcode == SpvOpTypeStruct && member < type.length - 2; member++) {
            decorated(variable, type.result, member);
        }
    }

    private void decorated(Instruction variable, int id, int member) {
        int builtIn = decorations.get(id, member, SpvDecorationBuiltIn);
        if (variable.word(3) == SpvStorageClassInput) {
            usesCentroid |= decorations.has(id, member, SpvDecorationCentroid);
            usesSampleQualifier |= decorations.has(id, member, SpvDecorationSample);
            readsSample |= builtIn == SpvBuiltInSampleId || builtIn == SpvBuiltInSamplePosition;
        } else if (variable.word(3) == SpvStorageClassOutput) {
            writesDepth |= builtIn == SpvBuiltInFragDepth;
            writesStencil |= builtIn == SpvBuiltInFragStencilRefEXT;
            writesSampleMask |= builtIn == SpvBuiltInSampleMask;
        } else if (decorations.isCoherent(id, member)) {
            coherent.set(variable.result);
        }
    }

    private void function(Function function) {
        int loops = 0;
        for (FlowStep step : function.steps()) {
            loops += step.kind() == FlowStep.Kind.LOOP ? 1 : step.kind() == FlowStep.Kind.END_LOOP ? -1 : 0;
            if (step.kind() != FlowStep.Kind.CODE) {
                continue;
            }
            for (Instruction instruction : step.block().instructions) {
                try {
                    instruction(instruction);
                    if (watches(instruction)) {
                        watching.set(function.id());
                        spins |= loops > 0;
                    }
                } catch (SpirvException e) {
                    throw instruction.locate(e);
                }
            }
        }
    }

    private void instruction(Instruction instruction) {
        int opcode = instruction.opcode;
        switch (opcode) {
            case SpvOpStore, SpvOpCopyMemory, SpvOpAtomicStore -> write(instruction.word(1));
            case SpvOpImageWrite -> writesImages = true;
            case SpvOpControlBarrier -> usesControlBarriers = true;
            case SpvOpKill, SpvOpTerminateInvocation, SpvOpDemoteToHelperInvocation -> discards = true;
            case SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap -> usesQuads = true;
            case SpvOpExtInst -> {
                usesCentroid |= GlslOp.of(instruction) == GlslOp.INTERPOLATE_AT_CENTROID;
                if (GlslOp.of(instruction).writes()) {
                    write(instruction.word(6));
                }
            }
            default -> {
                if (Grammar.isAtomic(opcode) && opcode != SpvOpAtomicLoad) {
                    write(instruction.word(3));
                }
            }
        }
        usesAtomics |= Grammar.isAtomic(opcode);
        usesGradients |= dead.isLiveGradient(instruction);
        usesSubgroups |= Grammar.isSubgroupOperation(opcode);
    }

    private void write(int pointer) {
        writesBuffers |= isBuffer(pointer);
        writesImages |= module.storageClass(pointer) == SpvStorageClassImage;
    }

    private boolean isBuffer(int pointer) {
        int storage = module.storageClass(pointer);
        return storage == SpvStorageClassStorageBuffer
                || storage == SpvStorageClassUniform
                || storage == SpvStorageClassPhysicalStorageBuffer;
    }

    private boolean watches(Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode == SpvOpFunctionCall) {
            return watching.get(instruction.word(3));
        }
        if (opcode == SpvOpImageRead) {
            int visible = SpvImageOperandsMakeTexelVisibleMask | SpvImageOperandsVolatileTexelMask;
            return (instruction.word(5, 0) & visible) != 0 || variables.isCoherentImage(instruction.word(3));
        }
        if (opcode == SpvOpLoad && isBuffer(instruction.word(3))) {
            int visible = SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessVolatileMask;
            return (instruction.word(4, 0) & visible) != 0 || isCoherent(instruction.word(3));
        }
        return Grammar.isAtomic(opcode)
                && variables.isResultUsed(instruction)
                && module.storageClass(instruction.word(3)) != SpvStorageClassWorkgroup;
    }

    private boolean isCoherent(int pointer) {
        int root = variables.root(pointer);
        if (root != 0 && module.definition(root).opcode == SpvOpVariable) {
            return coherent.get(root);
        }
        return decorations.hasCoherent();
    }
}
