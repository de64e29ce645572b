package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.LoweringObserver;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.stage.StageInterface;
import org.jspecify.annotations.Nullable;

/**
 * Adds the checks of {@code BROMO_CHECK} to a shader as it is lowered. It sends each instruction to the classes that
 * check it, and holds what they share.
 */
public final class ShaderSanitizer implements LoweringObserver {
    final Lowering l;
    final StageInterface stage;
    final Robustness robustness;
    final Reporter reporter;
    final Taints taints;
    final Convergence convergence;
    final DrawFacts facts;
    final Shadows shadows;
    final PointerChecks pointers;
    final CheckedMemory memory;
    final CheckedImages images;
    final CheckedResources resources;
    final NotFinite notFinite;

    private final Builder b;

    public ShaderSanitizer(Lowering l, StageInterface stage, Robustness robustness, Bindings bindings) {
        this.stage = stage;
        this.l = l;
        this.robustness = robustness;
        b = l.b;
        Memory block = DescriptorPointer.resources(b);
        Value command = b.load(Type.I32, block, BindingBlock.COMMAND);
        reporter = new Reporter(l, stage.invocationNames(), command);
        taints = new Taints(reporter);
        convergence = new Convergence(reporter);
        facts = new DrawFacts(b, block);
        shadows = new Shadows(this);
        pointers = new PointerChecks(this, bindings);
        memory = new CheckedMemory(this);
        images = new CheckedImages(this);
        resources = new CheckedResources(this);
        notFinite = new NotFinite(this);
    }

    /** An instruction that starts mesh workgroups also ends the shader, so it is checked before it is lowered. So is an atomic operation, which changes what it finds. */
    @Override
    public void before(Instruction instruction) {
        if (instruction.opcode == SpvOpEmitMeshTasksEXT || instruction.opcode == SpvOpSetMeshOutputsEXT) {
            CheckedMesh.counts(this, instruction);
        } else if (Grammar.isAtomic(instruction.opcode)) {
            memory.beforeAtomic(instruction);
        }
        images.before(instruction);
    }

    @Override
    public void after(Instruction instruction) {
        int opcode = instruction.opcode;
        if (Grammar.isGradient(opcode) && l.analysis.entry().hasDerivatives()) {
            convergence.gradient(instruction);
        }
        switch (opcode) {
            // These only move values, which the sanitizer hears of through alias, phiInput and phi.
            case SpvOpPhi, SpvOpFunctionCall, SpvOpCopyObject, SpvOpCopyLogical, SpvOpExpectKHR, SpvOpUndef -> {}
            case SpvOpVariable -> pointers.declare(instruction);
            case SpvOpAccessChain, SpvOpInBoundsAccessChain, SpvOpPtrAccessChain -> pointers.chain(instruction);
            case SpvOpBranchConditional, SpvOpSwitch ->
                sink(instruction, "a branch", shadows.of(instruction.condition(), instruction));
            case SpvOpLoad -> {
                shadows.define(instruction, memory.loadValue(instruction));
                CheckedRays.load(this, instruction);
            }
            case SpvOpStore -> memory.store(instruction);
            case SpvOpCooperativeMatrixLoadKHR, SpvOpCooperativeMatrixStoreKHR ->
                CheckedMatrices.check(this, instruction);
            case SpvOpCopyMemory ->
                memory.store(
                        instruction,
                        instruction.pointer(),
                        memory.load(instruction, instruction.sourcePointer()),
                        null);
            case SpvOpEmitVertex -> CheckedOutputs.check(this);
            case SpvOpControlBarrier, SpvOpMemoryBarrier -> memory.barrier(instruction);
            case Grammar.OP_PRINT -> print(instruction);
            default -> {
                if (Grammar.isAtomic(opcode)) {
                    memory.atomic(instruction);
                } else if (CheckedImages.handles(opcode)) {
                    images.after(instruction);
                } else if (Grammar.isRayQuery(opcode)) {
                    CheckedRays.query(this, instruction);
                } else if (instruction.result != 0) {
                    shadows.compute(instruction);
                }
            }
        }
    }

    /** Reports the taints of a condition or an address, which an instruction uses as {@code what} says. */
    void sink(Instruction at, String what, Value... shadow) {
        taints.sink(taints.lasting(taints.join(shadow)), what + " at " + reporter.place(at));
    }

    /**
     * Reports the taints of values that leave the shader. An infinity or a NaN counts only if the value still is one.
     */
    void sink(Instruction at, String what, Value[] shadow, Value[] values, @Nullable Value resource) {
        Value all = b.i32(0);
        for (int i = 0; i < shadow.length; i++) {
            all = taints.join(all, taints.remaining(shadow[i], values[i]));
        }
        taints.sink(all, what + " at " + reporter.place(at), resource == null ? b.i64(0) : resource);
    }

    void outOfBounds(Instruction at, String subject, Value condition, Object... words) {
        outOfBoundsOf(null, at, subject, condition, words);
    }

    /** Reports an access that strays from the resource at an address. */
    void outOfBoundsOf(@Nullable Value resource, Instruction at, String subject, Value condition, Object... words) {
        reporter.report(
                reporter.fault(Category.OUT_OF_BOUNDS, at, subject),
                condition,
                new MessageTemplate(words),
                resource == null ? b.i64(0) : resource);
    }

    @Override
    public void declared(Instruction variable) {
        pointers.declare(variable);
    }

    @Override
    public void alias(int id, int original) {
        shadows.alias(id, original);
        pointers.alias(id, original);
        images.alias(id, original);
    }

    @Override
    public void phiInput(Instruction join, int id) {
        shadows.send(join, id);
    }

    @Override
    public void phi(Instruction join) {
        shadows.receive(join);
    }

    @Override
    public void retire(Instruction joinOrVariable) {
        shadows.retire(joinOrVariable);
        pointers.retire(joinOrVariable);
    }

    @Override
    public void image(Images image) {
        images.decoded(image);
    }

    @Override
    public void texel(ImageOperands operands) {
        images.addressed(operands);
    }

    @Override
    public void proceeded(Instruction proceed, Value hasCommitted, Value fault) {
        CheckedRays.traversed(this, proceed, fault);
    }

    @Override
    public void finish() {
        if (l.stage.sharesOutputs() && l.stage.shadesPatches()) {
            CheckedPatch.check(this);
        } else if (l.stage.sharesOutputs()) {
            CheckedMesh.check(this);
        } else if (stage.writesOutputsAtEnd()) {
            CheckedOutputs.check(this);
        }
    }

    @Override
    public BatchLayout reserve(BatchLayout batch) {
        return memory.withShadows(batch);
    }

    private void print(Instruction instruction) {
        List<Value[]> arguments = new ArrayList<>();
        for (int argument = 1; argument < instruction.argumentCount(); argument++) {
            DataType type = l.typeOf(instruction.argument(argument));
            if (type.holdsHostAddress || type.component().size() != 1) {
                throw SpirvException.malformed("debugPrintfEXT takes only numbers");
            }
            Value[] components = l.scalars(instruction.argument(argument)).clone();
            for (int i = 0; type.isSigned() && i < components.length; i++) {
                components[i] = Numbers.signed(b, type.width(), components[i]);
            }
            arguments.add(components);
        }
        Printf.insert(
                reporter,
                instruction,
                l.module.definition(instruction.argument(0)).text(2),
                arguments);
    }
}
