package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.FlowStep;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;

/**
 * Finds the values that may differ between the invocations that compute them together, by scanning all functions until
 * nothing changes. A variable has one answer for its whole life. A store under a varying condition makes it varying
 * only if it is also used outside that condition, so a loop's own counter stays uniform inside any branch.
 */
final class VaryingValues {
    /** An open construct. It is split while some of the invocations that entered it are elsewhere. */
    private static final class Construct {
        final FlowStep step;
        final int begin;
        boolean isSplit;

        Construct(FlowStep step, int begin, boolean isSplit) {
            this.step = step;
            this.begin = begin;
            this.isSplit = isSplit;
        }
    }

    private final Analysis analysis;
    private final SpirvModule module;
    private final VariableUses uses;

    /** The values that vary, and the functions whose results vary. */
    private final BitSet varying = new BitSet();

    /** The variables and pointer parameters whose contents vary. */
    private final BitSet contents = new BitSet();

    private final BitSet loops = new BitSet();
    private final BitSet calledSplit = new BitSet();
    private final BitSet terminating = new BitSet();

    private boolean changed;

    private final Deque<Construct> open = new ArrayDeque<>();

    /** The results of divergent loops that the scan has left. */
    private final BitSet left = new BitSet();

    private Function function;
    private int[] ends = new int[0];

    VaryingValues(Analysis analysis) {
        this.analysis = analysis;
        module = analysis.module();
        function = analysis.entry().function();
        uses = analysis.variables();
    }

    /** Returns the labels of the divergent loops' headers. */
    BitSet divergentLoops() {
        do {
            changed = false;
            for (Function each : analysis.calls().functions()) {
                scan(each);
            }
        } while (changed);
        return loops;
    }

    private void scan(Function next) {
        function = next;
        List<FlowStep> steps = next.steps();
        ends = next.ends();
        left.clear();
        for (int at = 0; at < steps.size(); at++) {
            FlowStep step = steps.get(at);
            switch (step.kind()) {
                case IF ->
                    open.push(new Construct(
                            step, at, varies(step.block().terminator().condition())));
                case BEGIN -> open.push(new Construct(step, at, false));
                case LOOP -> open.push(new Construct(step, at, loops.get(step.target())));
                case END_IF, END -> open.pop();
                case END_LOOP -> leave(open.pop(), at);
                case EXIT -> exit(step.target(), false);
                case EDGE -> edge(step.block(), step.target(), at);
                case CODE -> step.block().instructions.forEach(this::instruction);
                case ELSE -> {}
            }
        }
    }

    private void leave(Construct loop, int end) {
        for (FlowStep step : function.steps().subList(loop.begin, loop.isSplit ? end : loop.begin)) {
            if (step.kind() == FlowStep.Kind.CODE) {
                step.block().instructions.forEach(instruction -> left.set(instruction.result));
            }
        }
    }

    /** Records an exit. One that only some invocations take splits every construct from there up to its target. */
    private void exit(int target, boolean bySome) {
        boolean some = bySome;
        for (Construct construct : open) {
            some |= construct.isSplit;
            construct.isSplit = some;
            mark(loops, construct.step.target(), some && construct.step.kind() == FlowStep.Kind.LOOP);
            if (construct.step.kind() == FlowStep.Kind.BEGIN && construct.step.target() == target) {
                return;
            }
        }
    }

    private void edge(BasicBlock to, int from, int at) {
        boolean joins = uses.firstUse(to.label) > at && isSplitWithin(at, uses.firstUse(to.label));
        for (Instruction phi : to.instructions.subList(0, to.phis)) {
            for (int word = 3; word + 1 < phi.length; word += 2) {
                mark(varying, phi.result, phi.word(word + 1) == from && (joins || varies(phi.word(word))));
            }
        }
    }

    /** Whether the innermost split construct fails to hold all steps from the first to the last. */
    private boolean isSplitWithin(int first, int last) {
        for (Construct construct : open) {
            if (construct.isSplit) {
                return first < construct.begin || last > ends[construct.begin];
            }
        }
        return false;
    }

    private boolean isSplit() {
        return isSplitWithin(-1, 0);
    }

    private void instruction(Instruction instruction) {
        int opcode = instruction.opcode;
        boolean operands = false;
        for (int word = 1; word < instruction.length; word++) {
            operands |= instruction.uses(word) && varies(instruction.word(word));
        }
        switch (opcode) {
            case SpvOpPhi -> {}
            case SpvOpStore -> store(instruction.pointer(), operands);
            case SpvOpCopyMemory -> store(instruction.pointer(), operands || holdsVarying(instruction.sourcePointer()));
            case SpvOpLoad -> mark(varying, instruction.result, operands || holdsVarying(instruction.pointer()));
            case SpvOpFunctionCall -> call(instruction);
            case SpvOpReturnValue -> mark(varying, function.id(), operands || isSplit());
            default -> {
                if (Grammar.isRayQuery(opcode)) {
                    operands |= holdsVarying(instruction.rayQuery());
                    store(instruction.rayQuery(), operands);
                }
                if (Grammar.endsInvocation(opcode)) {
                    terminate(false);
                }
                mark(varying, instruction.result, instruction.result != 0 && (operands || isSource(instruction)));
                if (opcode == SpvOpExtInst && GlslOp.of(instruction).writes()) {
                    store(instruction.argument(1), operands);
                }
            }
        }
    }

    private void terminate(boolean bySome) {
        mark(terminating, function.id(), true);
        exit(-1, bySome);
    }

    private void call(Instruction call) {
        Function callee = module.function(call.callee());
        mark(calledSplit, callee.id(), isSplit() || calledSplit.get(function.id()));
        mark(varying, call.result, varying.get(callee.id()));
        for (int i = 0; i < callee.parameters().size(); i++) {
            int parameter = callee.parameters().get(i).result;
            int argument = call.argument(i);
            mark(varying, parameter, varies(argument));
            if (module.storageClass(argument) >= 0) {
                mark(contents, parameter, holdsVarying(argument));
                store(argument, contents.get(parameter) || varies(argument));
            }
        }
        if (terminating.get(callee.id())) {
            terminate(true);
        }
    }

    private void store(int pointer, boolean differs) {
        int root = uses.root(pointer);
        int storage = module.storageClass(pointer);
        if (root == 0 || storage == SpvStorageClassUniformConstant) {
            return;
        }
        boolean local = storage == SpvStorageClassFunction;
        boolean bySome = (local && module.definition(root).opcode == SpvOpVariable)
                ? isSplitWithin(uses.firstUse(root), uses.lastUse(root))
                : isSplit() || (!local && calledSplit.get(function.id()));
        mark(contents, root, differs || bySome);
    }

    private boolean holdsVarying(int pointer) {
        int root = uses.root(pointer);
        return switch (module.storageClass(pointer)) {
            case SpvStorageClassInput -> !isPerDraw(module.decorations().get(root, SpvDecorationBuiltIn));
            case SpvStorageClassWorkgroup, SpvStorageClassTaskPayloadWorkgroupEXT -> true;
            case SpvStorageClassRayPayloadKHR, SpvStorageClassIncomingRayPayloadKHR, SpvStorageClassHitAttributeKHR ->
                true;
            case SpvStorageClassCallableDataKHR, SpvStorageClassIncomingCallableDataKHR -> true;
            case SpvStorageClassShaderRecordBufferKHR -> analysis.entry().stage() != Stage.RAY_GENERATION;
            default -> contents.get(root);
        };
    }

    private static boolean isPerDraw(int builtIn) {
        return switch (builtIn) {
            case SpvBuiltInNumWorkgroups, SpvBuiltInWorkgroupSize, SpvBuiltInNumSubgroups, SpvBuiltInSubgroupSize ->
                true;
            case SpvBuiltInBaseVertex, SpvBuiltInBaseInstance, SpvBuiltInDrawIndex -> true;
            case SpvBuiltInViewIndex, SpvBuiltInDeviceIndex, SpvBuiltInLaunchSizeKHR -> true;
            default -> false;
        };
    }

    private boolean isSource(Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode == SpvOpExtInst) {
            return module.storageClass(instruction.argument(0)) == SpvStorageClassInput;
        }
        return Grammar.isAtomic(opcode)
                || Grammar.isSubgroupOperation(opcode)
                || Grammar.isCooperative(opcode)
                || opcode == SpvOpIsHelperInvocationEXT
                || opcode == SpvOpReadClockKHR
                || opcode == SpvOpReportIntersectionKHR
                || (opcode == SpvOpImageRead && analysis.properties().has(ShaderProperty.READS_INPUT_ATTACHMENTS));
    }

    private boolean varies(int id) {
        return varying.get(id) || left.get(id);
    }

    private void mark(BitSet set, int id, boolean holds) {
        if (holds && !set.get(id)) {
            set.set(id);
            changed = true;
        }
    }
}
