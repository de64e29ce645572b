package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Finds the operands for which SPIR-V and {@code GLSL.std.450} leave an instruction's result undefined. Each method
 * returns the taint that the instruction gives one component of its result.
 */
final class Domains {
    private final Reporter reporter;
    private final Taints taints;
    private final Robustness robustness;
    private final Builder b;
    private final Instruction at;

    Domains(ShaderSanitizer s, Instruction at) {
        reporter = s.reporter;
        taints = s.taints;
        robustness = s.robustness;
        this.at = at;
        b = reporter.b;
    }

    /** The caller must extend the signs of signed operands. */
    Value integerDivision(Value x, Value y, int width) {
        boolean signed = at.opcode != SpvOpUDiv && at.opcode != SpvOpUMod;
        boolean quotient = at.opcode == SpvOpUDiv || at.opcode == SpvOpSDiv;
        MessageTemplate operation =
                new MessageTemplate(new MessageValue(x, signed), quotient ? " / " : " % ", new MessageValue(y, signed));
        Value zero = b.constant(x.type, 0);
        Value byZero = undefined(b.eq(y, zero), operation, " divides by zero");
        if (!signed) {
            return byZero;
        }
        Value overflows = b.and(b.eq(y, b.constant(x.type, -1)), b.eq(x, b.constant(x.type, -1L << (width - 1))));
        Value negative = b.and(b.ne(y, zero), b.lt(b.or(x, y), zero));
        return taints.join(
                byZero,
                quotient || robustness.has(Robustness.Kind.NEGATIVE_REMAINDERS)
                        ? undefined(overflows, operation, " overflows")
                        : undefined(negative, operation, " has a negative operand"));
    }

    Value floatDivision(Value x, Value y) {
        Value byZero = b.eq(y, number(y, 0));
        return at.opcode == SpvOpFDiv
                ? nonFinite(byZero, new MessageTemplate(shown(x), " / ", shown(y)), " divides by zero")
                : undefined(byZero, call("mod", x, y), " divides by zero");
    }

    Value shift(Value count, int width) {
        return undefined(
                b.ule(b.constant(count.type, width), count),
                new MessageTemplate("a shift by ", MessageValue.signed(count)),
                " is outside the " + width + " bits of its operand");
    }

    Value bitField(Value offset, Value count, int width) {
        Value bits = b.i32(width);
        return undefined(
                b.or(b.ult(bits, b.umax(offset, count)), b.ult(bits, b.add(offset, count))),
                new MessageTemplate(
                        "a field of ", MessageValue.signed(count), " bits from bit ", MessageValue.signed(offset)),
                " is outside the " + width + " bits of its operand");
    }

    Value conversion(Value x, int width) {
        boolean signed = at.opcode == SpvOpConvertFToS;
        double end = Math.scalb(1.0, signed ? width - 1 : width);
        double least = signed ? -end : 0;
        // One less than the least may round to the least.
        Value above = b.or(b.gt(x, number(x, least - 1)), b.ge(x, number(x, least)));
        return undefined(
                b.not(b.and(above, b.lt(x, number(x, end)))),
                new MessageTemplate("the conversion of ", shown(x)),
                " to " + (signed ? "a signed " : "an unsigned ") + width + "-bit integer is out of range");
    }

    /**
     * The caller must extend the signs of signed operands. A function with fewer than three operands ignores the
     * others.
     */
    Value function(GlslOp function, Value x, Value y, Value z) {
        return switch (function) {
            case SQRT -> undefined(b.lt(x, number(x, 0)), call("sqrt", x), " has a negative operand");
            case INVERSE_SQRT -> positive("inversesqrt", x);
            case LOG -> positive("log", x);
            case LOG2 -> positive("log2", x);
            case POW ->
                taints.join(
                        undefined(b.lt(x, number(x, 0)), call("pow", x, y), " has a negative base"),
                        undefined(
                                b.and(b.eq(x, number(x, 0)), b.le(y, number(y, 0))),
                                call("pow", x, y),
                                " has a base of zero, and no positive exponent"));
            case ASIN -> outside(b.gt(b.abs(x), number(x, 1)), call("asin", x));
            case ACOS -> outside(b.gt(b.abs(x), number(x, 1)), call("acos", x));
            case ACOSH -> outside(b.lt(x, number(x, 1)), call("acosh", x));
            case ATANH -> outside(b.ge(b.abs(x), number(x, 1)), call("atanh", x));
            case ATAN2 -> outside(b.and(b.eq(x, number(x, 0)), b.eq(y, number(y, 0))), call("atan", x, y));
            case F_CLAMP, N_CLAMP, S_CLAMP ->
                undefined(b.gt(y, z), call("clamp", x, y, z), " has its minimum above its maximum");
            case U_CLAMP ->
                undefined(
                        b.ult(z, y),
                        new MessageTemplate(
                                "clamp(",
                                MessageValue.unsigned(x),
                                ", ",
                                MessageValue.unsigned(y),
                                ", ",
                                MessageValue.unsigned(z),
                                ")"),
                        " has its minimum above its maximum");
            case SMOOTH_STEP -> undefined(b.ge(x, y), call("smoothstep", x, y, z), " has edges that do not ascend");
            default -> b.i32(0);
        };
    }

    Value normalize(Value[] vector) {
        Value zero = b.bool(true);
        for (Value component : vector) {
            zero = b.and(zero, b.eq(component, number(component, 0)));
        }
        return nonFinite(zero, new MessageTemplate("normalize"), " is given a vector of length zero");
    }

    /**
     * Checks an operand that must be positive. Its two faults share one test in the usual case, because each test ends
     * a fusion group.
     */
    private Value positive(String name, Value x) {
        Variable taint = b.variable(b.i32(0));
        b.beginIf(b.le(x, number(x, 0)));
        b.set(
                taint,
                taints.join(
                        undefined(b.lt(x, number(x, 0)), call(name, x), " has a negative operand"),
                        nonFinite(b.eq(x, number(x, 0)), call(name, x), " has no finite value")));
        b.endIf();
        Value result = b.get(taint);
        taint.retire();
        return result;
    }

    private Value outside(Value condition, MessageTemplate call) {
        return undefined(condition, call, " is outside the function's domain");
    }

    private Value undefined(Value condition, MessageTemplate operation, String cause) {
        return taints.origin(
                reporter.fault(Category.UNDEFINED, at, cause), condition, new MessageTemplate(operation, cause));
    }

    private Value nonFinite(Value condition, MessageTemplate operation, String cause) {
        return taints.singular(
                reporter.fault(Category.UNDEFINED, at, cause), condition, new MessageTemplate(operation, cause));
    }

    private Value number(Value like, double value) {
        return b.number(like.type, value);
    }

    private static MessageValue shown(Value value) {
        return MessageValue.signed(value);
    }

    private static MessageTemplate call(String name, Value... operands) {
        MessageTemplate tuple = MessageTemplate.tuple(
                Arrays.stream(operands).map(Domains::shown).toList(), ", ");
        return operands.length == 1 ? new MessageTemplate(name, "(", tuple, ")") : new MessageTemplate(name, tuple);
    }
}
