package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.analysis.DeadInserts;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.FlowStep;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * Lowers control flow. It walks the structured steps of a function, inlines each function that it calls, and skips code
 * that no lane reaches. A phi becomes IR variables that each incoming edge sets, and so does the result of a function
 * with several returns. {@link Operations} lowers all other instructions.
 */
public final class FunctionLowering {
    private final Lowering l;
    private final Builder b;
    private final DeadInserts dead;
    private final Map<Integer, Variable[]> merged = new HashMap<>();

    /**
     * The condition on which each case of a switch was last entered, by its label. A case that it falls into needs it.
     */
    private final Map<Integer, Value> enteredCases = new HashMap<>();

    private final Label end;
    private final @Nullable ShaderClock clock;

    private FunctionLowering(Lowering l) {
        this.l = l;
        b = l.b;
        dead = l.analysis.deadInserts();
        clock = l.analysis.properties().has(ShaderProperty.READS_CLOCK) ? new ShaderClock(l) : null;
        end = b.beginBlock();
    }

    /** Lowers the code of the entry point, whose global variables must be declared. */
    public static void lowerEntryPoint(Lowering l) {
        new FunctionLowering(l).lower(l.analysis.entry().function());
    }

    private void lower(Function entry) {
        if (l.analysis.properties().has(ShaderProperty.USES_SUBGROUPS)
                && !l.analysis.properties().has(ShaderProperty.NEEDS_QUADS)) {
            // The lanes are in quads for the subgroup's sake alone, so those without coverage need not run.
            b.exitIf(l.isHelper(), end);
        }
        inline(entry, null);
        b.endBlock(end);
    }

    private void inline(Function function, @Nullable Instruction call) {
        int returns = 0;
        for (BasicBlock block : function.blocks()) {
            returns += block.terminator().opcode == SpvOpReturnValue ? 1 : 0;
        }
        Map<Integer, Label> labels = new HashMap<>();
        boolean returned = false;
        for (int at = 0; at < function.steps().size(); at++) {
            FlowStep step = function.steps().get(at);
            Instruction terminator = step.block().terminator();
            try {
                step(step, labels);
                boolean returnsValue = step.kind() == FlowStep.Kind.CODE && terminator.opcode == SpvOpReturnValue;
                if (returnsValue && call != null && b.isReachable()) {
                    returned = true;
                    if (returns == 1) {
                        l.alias(call.result, terminator.returnValue());
                    } else {
                        send(call, terminator.returnValue());
                    }
                }
            } catch (SpirvException e) {
                throw terminator.locate(e);
            }
            for (Instruction variable : l.analysis.lifetimes().endingAt(function, at)) {
                l.storage().retire(variable);
                for (LoweringObserver observer : l.observers) {
                    observer.retire(variable);
                }
            }
        }
        if (call != null && (returns > 1 || !returned)) {
            receive(call);
            retire(call);
        }
    }

    private void step(FlowStep step, Map<Integer, Label> labels) {
        BasicBlock block = step.block();
        switch (step.kind()) {
            case CODE -> {
                code(block);
                if (block.merge == null || block.merge.opcode != SpvOpLoopMerge) {
                    retirePhis(block);
                }
            }
            case EDGE -> edge(step.target(), block);
            case IF -> b.beginIf(b.isReachable() ? condition(step) : b.bool(false));
            case ELSE -> b.beginElse();
            case END_IF -> b.endIf();
            case BEGIN -> labels.put(step.target(), b.beginBlock());
            case EXIT -> b.exit(Objects.requireNonNull(labels.get(step.target())));
            case END -> b.endBlock(Objects.requireNonNull(labels.get(step.target())));
            case LOOP -> {
                b.setLine(Objects.requireNonNull(block.merge).line());
                b.beginLoop();
            }
            case END_LOOP -> {
                b.setLine(Objects.requireNonNull(block.merge).line());
                b.endLoop();
                retirePhis(block);
            }
        }
    }

    private Value condition(FlowStep step) {
        Instruction branch = step.block().terminator();
        b.setLine(branch.line());
        if (branch.opcode == SpvOpBranchConditional) {
            Value condition = l.scalar(branch.condition(), Kind.BOOL);
            return branch.trueLabel() == step.target() ? condition : b.not(condition);
        }
        Value selector = l.scalar(branch.condition(), Kind.INTEGER);
        DataType type = l.typeOf(branch.condition());
        Value any = b.bool(false);
        for (int word : step.cases()) {
            any = b.or(any, b.eq(selector, Declarations.number(b, type, Declarations.literal(branch, word, type))));
        }
        Value enters = step.target() == branch.defaultLabel() ? b.not(any) : any;
        if (step.fallsFrom() != FlowStep.NO_CASE) {
            enters = b.or(Objects.requireNonNull(enteredCases.get(step.fallsFrom())), enters);
        }
        enteredCases.put(step.target(), enters);
        return enters;
    }

    private void edge(int from, BasicBlock to) {
        for (int i = 0; i < to.phis && b.isReachable(); i++) {
            Instruction phi = to.instructions.get(i);
            if (dead.isUnused(phi)) {
                continue;
            }
            l.spend(phi.length / 16);
            for (int word = 3; word + 1 < phi.length; word += 2) {
                if (phi.word(word + 1) == from) {
                    send(phi, phi.word(word));
                }
            }
        }
    }

    /** Returns the variables through which values from several places become the result of a phi or a call. */
    private Variable[] variables(Instruction join) {
        Variable[] variables = merged.get(join.result);
        if (variables == null) {
            variables = RegisterPointer.variables(l.type(join.type));
            merged.put(join.result, variables);
        }
        return variables;
    }

    private void send(Instruction join, int id) {
        Value[] value = l.scalars(id, l.type(join.type));
        Variable[] variables = variables(join);
        l.spend(value.length);
        for (int i = 0; i < value.length; i++) {
            b.set(variables[i], value[i]);
        }
        for (LoweringObserver observer : l.observers) {
            observer.phiInput(join, id);
        }
    }

    private void receive(Instruction join) {
        Variable[] variables = variables(join);
        Value[] value = new Value[variables.length];
        for (int i = 0; i < value.length; i++) {
            value[i] = b.get(variables[i]);
        }
        l.define(join.result, value);
        for (LoweringObserver observer : l.observers) {
            observer.phi(join);
        }
    }

    private void retirePhis(BasicBlock block) {
        for (int i = 0; i < block.phis; i++) {
            retire(block.instructions.get(i));
        }
    }

    private void retire(Instruction join) {
        RegisterPointer.retire(merged.remove(join.result));
        for (LoweringObserver observer : l.observers) {
            observer.retire(join);
        }
    }

    private void code(BasicBlock block) {
        for (Instruction instruction : block.instructions) {
            if (!b.isReachable()) {
                return;
            }
            try {
                b.setLine(instruction.line());
                if (clock != null) {
                    clock.tick(instruction, instruction == block.terminator());
                }
                if (dead.isOverwritten(instruction)) {
                    l.alias(instruction.result, instruction.composite());
                } else if (!dead.isUnused(instruction)) {
                    observed(instruction);
                }
            } catch (SpirvException e) {
                throw instruction.locate(e);
            }
        }
    }

    private void observed(Instruction instruction) {
        for (LoweringObserver observer : l.observers) {
            observer.before(instruction);
        }
        instruction(instruction);
        for (LoweringObserver observer : l.observers) {
            observer.after(instruction);
        }
    }

    private void instruction(Instruction instruction) {
        switch (instruction.opcode) {
            case SpvOpBranch, SpvOpBranchConditional, SpvOpSwitch, SpvOpReturn, SpvOpReturnValue, SpvOpUnreachable -> {}
            case SpvOpPhi -> receive(instruction);
            case SpvOpFunctionCall -> call(instruction);
            case SpvOpReadClockKHR ->
                l.define(instruction.result, Objects.requireNonNull(clock).read(instruction));
            case SpvOpDemoteToHelperInvocation -> l.stageLowering().demote();
            case SpvOpKill, SpvOpTerminateInvocation -> {
                l.stageLowering().discard();
                b.exit(end);
            }
            case SpvOpEmitMeshTasksEXT, SpvOpIgnoreIntersectionKHR, SpvOpTerminateRayKHR -> {
                l.stageLowering().emit(instruction);
                b.exit(end);
            }
            case SpvOpTraceRayKHR, SpvOpExecuteCallableKHR -> l.stageLowering().emit(instruction);
            case SpvOpReportIntersectionKHR ->
                l.define(instruction.result, new Value[] {l.stageLowering().reportIntersection(instruction, end)});
            default -> Operations.lower(l, instruction);
        }
    }

    private void call(Instruction call) {
        Function callee = l.module.function(call.callee());
        for (int i = 0; i < callee.parameters().size(); i++) {
            l.alias(callee.parameters().get(i).result, call.argument(i));
        }
        inline(callee, call);
    }
}
