package org.bromo.pipeline.analysis;

import static org.bromo.pipeline.analysis.ShaderProperty.*;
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
import org.bromo.pipeline.spirv.Stage;

/** Finds an entry point's {@link ShaderProperties}. */
final class PropertyAnalysis {
    private final SpirvModule module;
    private final Decorations decorations;
    private final VariableUses variables;
    private final DeadInserts dead;

    /** The functions that read a value which another workgroup may change, also through a call. */
    private final BitSet polling = new BitSet();

    private final BitSet coherent = new BitSet();
    private final Stage stage;
    private final boolean shadesFragments;
    private final boolean hasDerivatives;
    private ShaderProperties properties = ShaderProperties.NONE;

    private PropertyAnalysis(SpirvModule module, EntryPoint entry, VariableUses variables, DeadInserts dead) {
        this.module = module;
        this.stage = entry.stage();
        this.shadesFragments = entry.stage().shadesFragments();
        this.hasDerivatives = entry.hasDerivatives();
        this.decorations = module.decorations();
        this.variables = variables;
        this.dead = dead;
    }

    static ShaderProperties of(
            SpirvModule module, EntryPoint entry, CallGraph calls, VariableUses variables, DeadInserts dead) {
        PropertyAnalysis found = new PropertyAnalysis(module, entry, variables, dead);
        for (Instruction variable : variables.globals()) {
            found.variable(variable);
        }
        for (int id : entry.variables()) {
            // Vulkan's "Static Use" counts the whole interface as used.
            Instruction variable = module.definition(id);
            if (variable.opcode == SpvOpVariable && variable.storageClass() == SpvStorageClassInput) {
                found.variable(variable);
            }
        }
        for (Function function : calls.functions()) {
            found.function(function);
        }
        found.modes(entry);
        return found.properties;
    }

    private void modes(EntryPoint entry) {
        add(EARLY_FRAGMENT_TESTS, entry.hasMode(SpvExecutionModeEarlyFragmentTests));
        add(POST_DEPTH_COVERAGE, entry.hasMode(SpvExecutionModePostDepthCoverage));
        add(NEEDS_QUADS, entry.hasMode(SpvExecutionModeRequireFullQuadsKHR));
        // Fragments always run in the order of their primitives, so an unordered interlock is an ordered one.
        add(
                SAMPLE_INTERLOCK,
                entry.hasMode(SpvExecutionModeSampleInterlockOrderedEXT)
                        || entry.hasMode(SpvExecutionModeSampleInterlockUnorderedEXT));
        add(
                PIXEL_INTERLOCK,
                entry.hasMode(SpvExecutionModePixelInterlockOrderedEXT)
                        || entry.hasMode(SpvExecutionModePixelInterlockUnorderedEXT));
    }

    private void add(ShaderProperty property, boolean holds) {
        if (holds) {
            properties = properties.with(property);
        }
    }

    private void variable(Instruction variable) {
        int storage = variable.storageClass();
        Instruction type = module.elementType(variable);
        add(USES_SHARED_MEMORY, stage.hasWorkgroups() ? stage.shares(storage) : storage == SpvStorageClassWorkgroup);
        add(READS_SHADER_RECORD, storage == SpvStorageClassShaderRecordBufferKHR);
        add(READS_INPUT_ATTACHMENTS, type.opcode == SpvOpTypeImage && type.dimension() == SpvDimSubpassData);
        decorated(variable, variable.result, Decorations.SELF);
        for (int member = 0; type.opcode == SpvOpTypeStruct && member < type.memberCount(); member++) {
            decorated(variable, type.result, member);
        }
    }

    private void decorated(Instruction variable, int id, int member) {
        int builtIn = decorations.get(id, member, SpvDecorationBuiltIn);
        if (variable.storageClass() == SpvStorageClassInput) {
            add(USES_CENTROID, shadesFragments && decorations.has(id, member, SpvDecorationCentroid));
            boolean qualified = decorations.has(id, member, SpvDecorationSample);
            boolean readsSample = builtIn == SpvBuiltInSampleId || builtIn == SpvBuiltInSamplePosition;
            add(USES_SAMPLE_QUALIFIER, shadesFragments && qualified);
            add(PER_SAMPLE, shadesFragments && (qualified || readsSample));
        } else if (variable.storageClass() == SpvStorageClassOutput) {
            add(WRITES_DEPTH, builtIn == SpvBuiltInFragDepth);
            add(WRITES_STENCIL, builtIn == SpvBuiltInFragStencilRefEXT);
            add(WRITES_SAMPLE_MASK, builtIn == SpvBuiltInSampleMask);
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
                    if (polls(instruction)) {
                        polling.set(function.id());
                        add(SPINS, loops > 0);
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
            case SpvOpStore, SpvOpCopyMemory, SpvOpAtomicStore, SpvOpCooperativeMatrixStoreKHR ->
                write(instruction.pointer());
            case SpvOpImageWrite -> add(WRITES_IMAGES, true);
            case SpvOpControlBarrier -> add(USES_CONTROL_BARRIERS, true);
            case SpvOpKill, SpvOpTerminateInvocation, SpvOpDemoteToHelperInvocation -> add(DISCARDS, true);
            case SpvOpRayQueryInitializeKHR -> add(TRACES_RAYS, true);
            case SpvOpTraceRayKHR, SpvOpExecuteCallableKHR, SpvOpReportIntersectionKHR -> add(CALLS_SHADERS, true);
            case SpvOpIgnoreIntersectionKHR -> add(IGNORES_HITS, true);
            case SpvOpTerminateRayKHR -> add(TERMINATES_RAYS, true);
            case SpvOpReadClockKHR -> add(READS_CLOCK, true);
            case SpvOpGroupNonUniformQuadBroadcast,
                    SpvOpGroupNonUniformQuadSwap,
                    SpvOpGroupNonUniformQuadAllKHR,
                    SpvOpGroupNonUniformQuadAnyKHR -> add(NEEDS_QUADS, shadesFragments);
            case SpvOpExtInst -> {
                add(USES_CENTROID, shadesFragments && GlslOp.of(instruction) == GlslOp.INTERPOLATE_AT_CENTROID);
                if (GlslOp.of(instruction).writes()) {
                    write(instruction.argument(1));
                }
            }
            default -> {
                if (Grammar.isAtomic(opcode) && opcode != SpvOpAtomicLoad) {
                    write(instruction.pointer());
                }
            }
        }
        add(TRACES_RAYS, opcode == SpvOpTraceRayKHR);
        add(USES_ATOMICS, Grammar.isAtomic(opcode));
        boolean isGradient = dead.isLiveGradient(instruction);
        add(USES_GRADIENTS, isGradient);
        add(NEEDS_QUADS, hasDerivatives && isGradient);
        add(USES_SUBGROUPS, Grammar.isSubgroupOperation(opcode) || Grammar.isCooperative(opcode));
    }

    private void write(int pointer) {
        add(WRITES_BUFFERS, isBuffer(pointer));
        add(WRITES_IMAGES, module.storageClass(pointer) == SpvStorageClassImage);
    }

    private boolean isBuffer(int pointer) {
        int storage = module.storageClass(pointer);
        return storage == SpvStorageClassStorageBuffer
                || storage == SpvStorageClassUniform
                || storage == SpvStorageClassPhysicalStorageBuffer;
    }

    private boolean polls(Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode == SpvOpFunctionCall) {
            return polling.get(instruction.callee());
        }
        if (opcode == SpvOpImageRead) {
            int visible = SpvImageOperandsMakeTexelVisibleMask | SpvImageOperandsVolatileTexelMask;
            return (instruction.word(Grammar.imageOperandsWord(opcode), 0) & visible) != 0
                    || variables.isCoherentImage(instruction.image());
        }
        if (opcode == SpvOpLoad && isBuffer(instruction.pointer())) {
            int visible = SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessVolatileMask;
            return (instruction.memoryOperands() & visible) != 0 || isCoherent(instruction.pointer());
        }
        return Grammar.isAtomic(opcode)
                && variables.isResultUsed(instruction)
                && !stage.shares(module.storageClass(instruction.pointer()));
    }

    private boolean isCoherent(int pointer) {
        int root = variables.root(pointer);
        if (root != 0 && module.definition(root).opcode == SpvOpVariable) {
            return coherent.get(root);
        }
        return decorations.hasCoherent();
    }
}
