package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.Composites;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.GlslInstructions;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Matrices;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.lower.ScalarOperations;
import org.bromo.pipeline.lower.Subgroups;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Gives each value a <em>shadow</em>, which holds one of the {@link Taints} for each of its scalars, and carries
 * shadows through the instructions that compute. Most shadows fold to zero at once.
 */
final class Shadows {
    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final Taints taints;
    private final Map<Integer, Value[]> known = new HashMap<>();

    /** The variables through which the shadows of incoming values reach each phi and call. */
    private final Map<Integer, Variable[]> merged = new HashMap<>();

    Shadows(ShaderSanitizer s) {
        this.s = s;
        l = s.l;
        b = l.b;
        taints = s.taints;
    }

    /** Returns the shadow of an operand of an instruction. Nobody may change the array. */
    Value[] of(int id, Instruction user) {
        Value[] shadow = known.get(id);
        if (shadow != null) {
            return shadow;
        }
        Instruction definition = l.module.definition(id);
        if (definition.opcode == SpvOpConstantComposite) {
            return construct(definition, user);
        }
        Value taint = definition.opcode != SpvOpUndef
                ? s.pointers.addressTaint(id)
                : taints.origin(
                        s.reporter.fault(Category.UNINITIALISED, user, "OpUndef"),
                        b.bool(true),
                        new MessageTemplate("%" + id + " is an OpUndef, as for a variable that was never written"));
        return filled(l.typeOf(id).size(), taint);
    }

    static Value[] filled(int size, Value value) {
        Value[] all = new Value[size];
        Arrays.fill(all, value);
        return all;
    }

    static Variable[] variables(int size, Type type) {
        Variable[] all = new Variable[size];
        Arrays.setAll(all, _ -> new Variable(type));
        return all;
    }

    void define(Instruction instruction, Value[] shadow) {
        known.put(instruction.result, shadow);
    }

    void alias(int id, int original) {
        known.put(id, of(original, l.module.definition(id)));
    }

    void send(Instruction join, int id) {
        Value[] shadow = of(id, join);
        Variable[] variables = merged.computeIfAbsent(join.result, _ -> variables(shadow.length, Type.I32));
        for (int i = 0; i < shadow.length; i++) {
            b.set(variables[i], shadow[i]);
        }
    }

    void receive(Instruction join) {
        Variable[] variables = merged.computeIfAbsent(
                join.result, _ -> variables(l.type(join.type).size(), Type.I32));
        define(join, Arrays.stream(variables).map(b::get).toArray(Value[]::new));
    }

    void retire(Instruction join) {
        RegisterPointer.retire(merged.remove(join.result));
    }

    /** Defines the shadow of an instruction's result. The instruction has been lowered, and so is well formed. */
    void compute(Instruction at) {
        Value[] shadow = shadow(at).clone();
        s.notFinite.computed(at, shadow);
        define(at, shadow);
    }

    private Value[] shadow(Instruction at) {
        return switch (at.opcode) {
            case SpvOpCompositeConstruct -> construct(at, at);
            case SpvOpCompositeExtract -> Composites.extract(l, at, of(at.composite(), at));
            case SpvOpCompositeInsert -> Composites.insert(l, at, of(at.composite(), at), of(at.insertedObject(), at));
            case SpvOpVectorShuffle -> shuffle(at);
            case SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic -> indexed(at);
            case SpvOpTranspose ->
                Matrices.transpose(operand(at, 0), l.typeOf(at.operand(0)).part(0).length);
            case SpvOpSelect -> select(at);
            case SpvOpLogicalAnd, SpvOpBitwiseAnd, SpvOpIMul -> absorbing(at, 0);
            case SpvOpLogicalOr, SpvOpBitwiseOr -> absorbing(at, -1);
            case SpvOpAll, SpvOpAny ->
                new Value[] {
                    decided(
                            taints.join(operand(at, 0)),
                            l.scalars(at.operand(0)),
                            operand(at, 0),
                            at.opcode == SpvOpAll ? 0 : -1)
                };
            case SpvOpExtInst -> extended(at);
            case SpvOpCooperativeMatrixLengthKHR -> filled(1, b.i32(0));
            default -> Grammar.isSubgroupOperation(at.opcode) ? subgroup(at) : arithmetic(at);
        };
    }

    private Value[] operand(Instruction at, int index) {
        return of(at.operand(index), at);
    }

    private Value[] argument(Instruction at, int index) {
        return of(at.argument(index), at);
    }

    private Value[] construct(Instruction at, Instruction user) {
        if (l.type(at.type).isCooperative()) {
            return filled(l.type(at.type).size(), of(at.operand(0), user)[0]);
        }
        List<Value> all = new ArrayList<>();
        for (int word = 3; word < at.length; word++) {
            Collections.addAll(all, of(at.word(word), user));
        }
        return all.toArray(new Value[0]);
    }

    private Value[] shuffle(Instruction at) {
        Value[] first = operand(at, 0);
        Value[] second = operand(at, 1);
        Value[] shadow = new Value[at.length - 5];
        for (int i = 0; i < shadow.length; i++) {
            int from = at.word(5 + i);
            shadow[i] = from < 0 ? b.i32(0) : from < first.length ? first[from] : second[from - first.length];
        }
        return shadow;
    }

    private Value[] indexed(Instruction at) {
        boolean inserts = at.opcode == SpvOpVectorInsertDynamic;
        Value[] vector = operand(at, 0).clone();
        int indexId = at.word(at.length - 1);
        Value index = l.unsigned(indexId);
        s.sink(at, "an address", of(indexId, at));
        s.outOfBounds(
                at,
                "vector",
                b.ule(b.i32(vector.length), index),
                "index ",
                MessageValue.signed(index),
                " is outside a vector of " + vector.length + " components");
        Value chosen = b.i32(0);
        for (int i = 0; i < vector.length; i++) {
            Value here = b.eq(index, b.i32(i));
            chosen = b.select(here, vector[i], chosen);
            vector[i] = inserts ? b.select(here, operand(at, 1)[0], vector[i]) : vector[i];
        }
        return inserts ? vector : new Value[] {chosen};
    }

    private Value[] select(Instruction at) {
        Value[] condition = l.scalars(at.condition());
        Value[] ofCondition = of(at.condition(), at);
        Value[] ifTrue = operand(at, 1);
        Value[] ifFalse = operand(at, 2);
        Value[] shadow = new Value[ifTrue.length];
        for (int i = 0; i < shadow.length; i++) {
            int each = i % condition.length;
            shadow[i] =
                    taints.join(taints.lasting(ofCondition[each]), b.select(condition[each], ifTrue[i], ifFalse[i]));
        }
        return shadow;
    }

    private Value[] packed(Instruction at) {
        Value[] shadow = argument(at, 0);
        Value all = b.i32(0);
        for (int i = 0; i < shadow.length; i++) {
            all = taints.join(all, taints.ofPacked(shadow[i], component(at.argument(0), i)));
        }
        return new Value[] {all};
    }

    /**
     * Returns the shadow of an operation in which a defined operand with these bits decides the result alone, as in
     * {@code x & 0}.
     */
    private Value[] absorbing(Instruction at, int bits) {
        Value[] shadow = joined(at, true);
        for (int i = 0; i < shadow.length; i++) {
            Value[] values = {component(at.operand(0), i), component(at.operand(1), i)};
            shadow[i] = decided(shadow[i], values, new Value[] {operand(at, 0)[i], operand(at, 1)[i]}, bits);
        }
        return shadow;
    }

    /** Returns the least taint of the operands that have these bits, or the joined one if none has. */
    private Value decided(Value joined, Value[] values, Value[] shadow, int bits) {
        Value taint = joined;
        for (int i = 0; i < values.length; i++) {
            taint = b.select(b.eq(values[i], b.constant(values[i].type, bits)), b.umin(shadow[i], taint), taint);
        }
        return taint;
    }

    /**
     * Joins the shadows of all operands. If {@code byComponent} is set, an operand of the result's size taints only its
     * own component.
     */
    Value[] joined(Instruction at, boolean byComponent) {
        Value[] shadow = filled(l.type(at.type).size(), b.i32(0));
        // Bits may be inserted one field at a time into a value that has none yet.
        for (int word = at.opcode == SpvOpBitFieldInsert ? 4 : 3; word < at.length; word++) {
            if (at.uses(word) && l.module.definition(at.word(word)).type != 0) {
                Value[] own = of(at.word(word), at);
                Value whole = byComponent && own.length == shadow.length ? null : taints.join(own);
                for (int i = 0; i < shadow.length; i++) {
                    shadow[i] = taints.join(shadow[i], whole == null ? own[i] : whole);
                }
            }
        }
        boolean mayHoldFloats = at.opcode == SpvOpBitcast || l.type(at.type).component().kind != DataType.Kind.INTEGER;
        for (int i = 0; !mayHoldFloats && i < shadow.length; i++) {
            shadow[i] = taints.lasting(shadow[i]);
        }
        return shadow;
    }

    private Value[] arithmetic(Instruction at) {
        boolean mixes = at.opcode >= SpvOpVectorTimesMatrix && at.opcode <= SpvOpOuterProduct;

        Value[] shadow = joined(at, !mixes);
        Domains domains = new Domains(s, at);
        for (int i = 0; i < shadow.length; i++) {
            shadow[i] = taints.join(shadow[i], domain(domains, at, i));
        }
        return shadow;
    }

    private Value domain(Domains domains, Instruction at, int i) {
        return switch (at.opcode) {
            case SpvOpUDiv, SpvOpUMod ->
                domains.integerDivision(component(at.operand(0), i), component(at.operand(1), i), width(at));
            case SpvOpSDiv, SpvOpSRem, SpvOpSMod ->
                domains.integerDivision(signed(at.operand(0), i), signed(at.operand(1), i), width(at));
            // A module that uses float controls has asked for IEEE's infinities.
            case SpvOpFDiv, SpvOpFRem, SpvOpFMod ->
                at.opcode == SpvOpFDiv && ScalarOperations.keepsSignedZeros(l, at)
                        ? b.i32(0)
                        : domains.floatDivision(component(at.operand(0), i), component(at.operand(1), i));
            case SpvOpShiftLeftLogical, SpvOpShiftRightLogical, SpvOpShiftRightArithmetic ->
                domains.shift(component(at.operand(1), i), width(at));
            case SpvOpBitFieldInsert, SpvOpBitFieldSExtract, SpvOpBitFieldUExtract -> {
                int offsetAt = at.opcode == SpvOpBitFieldInsert ? 2 : 1;
                yield domains.bitField(
                        l.unsigned(at.operand(offsetAt)), l.unsigned(at.operand(offsetAt + 1)), width(at));
            }
            case SpvOpConvertFToS, SpvOpConvertFToU -> domains.conversion(component(at.operand(0), i), width(at));
            default -> b.i32(0);
        };
    }

    private int width(Instruction at) {
        return l.type(at.type).width();
    }

    private Value component(int id, int i) {
        return l.scalars(id)[i];
    }

    private Value signed(int id, int i) {
        return Numbers.signed(b, l.typeOf(id).width(), component(id, i));
    }

    private Value[] extended(Instruction at) {
        GlslOp function = GlslOp.of(at);
        Domains domains = new Domains(s, at);
        return switch (function) {
            case INTERPOLATE_AT_CENTROID, INTERPOLATE_AT_SAMPLE, INTERPOLATE_AT_OFFSET ->
                s.memory.load(at, at.argument(0));
            case MODF, FREXP -> {
                s.memory.store(at, at.argument(1), argument(at, 0), null);
                yield argument(at, 0);
            }
            case NORMALIZE -> {
                Value[] shadow = joined(at, false);
                yield filled(shadow.length, taints.join(shadow[0], domains.normalize(l.scalars(at.argument(0)))));
            }
            case PACK_SNORM_4X8, PACK_UNORM_4X8, PACK_SNORM_2X16, PACK_UNORM_2X16, PACK_HALF_2X16 -> packed(at);
            case CROSS, FACE_FORWARD, REFLECT, REFRACT, MATRIX_INVERSE -> joined(at, false);
            default -> {
                Value[] shadow = joined(at, true);
                int arity = GlslInstructions.arity(function);
                for (int i = 0; i < Math.min(shadow.length, argument(at, 0).length); i++) {
                    Value[] x = new Value[3];
                    for (int j = 0; j < x.length; j++) {
                        int id = at.argument(Math.min(j, arity - 1));
                        x[j] = function == GlslOp.S_CLAMP ? signed(id, i) : component(id, i);
                    }
                    shadow[i] = taints.join(shadow[i], domains.function(function, x[0], x[1], x[2]));
                }
                yield shadow;
            }
        };
    }

    /**
     * A shuffle moves shadows with the values. Other operations keep each lane's own, so that at least one lane reports
     * it.
     */
    private Value[] subgroup(Instruction at) {
        Subgroups operation = new Subgroups(l, at);
        Value source = operation.source();
        if (source == null) {
            return joined(at, true);
        }
        Value here = b.select(b.mask(), b.i32(1), b.i32(0));
        Value absent =
                b.or(b.eq(b.shuffle(here, source, l.subgroupSize), b.i32(0)), b.ule(b.i32(l.subgroupSize), source));
        Value stray = taints.origin(
                s.reporter.fault(Category.UNDEFINED, at, "shuffle"),
                absent,
                new MessageTemplate(
                        "a subgroup operation reads invocation ",
                        MessageValue.signed(source),
                        ", which is not active"));
        Value[] shadow = of(at.word(operation.first), at).clone();
        for (int i = 0; i < shadow.length; i++) {
            shadow[i] = b.select(absent, stray, b.shuffle(shadow[i], source, l.subgroupSize));
        }
        return shadow;
    }
}
