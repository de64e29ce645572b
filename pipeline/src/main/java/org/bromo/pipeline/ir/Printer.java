package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a program as text. Varying values are {@code v0, v1…} and uniform ones {@code u0, u1…}, in order. */
final class Printer {
    private final StringBuilder text = new StringBuilder();
    private final Map<Value, String> names = new HashMap<>();
    private @Nullable SourceLine line;

    private Printer() {}

    static String print(Program program) {
        Printer printer = new Printer();
        for (Value value : program.instructions()) {
            if (value.type != Type.VOID || value.op == Op.CALL) {
                printer.names.put(value, (value.varying ? "v" : "u") + printer.names.size());
            }
        }
        printer.region(program.body, "");
        return printer.text.toString();
    }

    static String name(Value value) {
        return switch (value.op) {
            case CONSTANT -> constant(value.type, value.immediate);
            case INPUT -> "$" + value.port().name();
            case UNDEFINED, LANE -> lower(value.op);
            default -> lower(value.op) + "#" + value.id;
        };
    }

    private static String constant(Type type, long bits) {
        return switch (type) {
            case BOOL -> Boolean.toString(bits != 0);
            case F32 -> Float.intBitsToFloat((int) bits) + "f";
            case F64 -> Double.toString(Double.longBitsToDouble(bits));
            default -> Long.toString(bits);
        };
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private String use(Value value) {
        if (value.op == Op.COPY) {
            return use(value.operand(0));
        }
        return names.getOrDefault(value.current(), name(value.current()));
    }

    private void region(List<Node> region, String indent) {
        for (Node node : region) {
            switch (node) {
                case Value value -> instruction(value, indent);
                case Guard guard -> {
                    text.append(indent + "if " + condition(guard.mask) + " {\n");
                    region(guard.body, indent + "  ");
                    text.append(indent + "}\n");
                }
                case Loop loop -> {
                    text.append(indent + "do {\n");
                    region(new ArrayList<>(loop.phis), indent + "  ");
                    region(loop.body, indent + "  ");
                    text.append(indent + "} while " + condition(loop.mask) + "\n");
                }
            }
        }
    }

    private String condition(Value mask) {
        return (mask.current().varying ? "any " : "") + use(mask);
    }

    private void instruction(Value value, String indent) {
        text.append(indent);
        if (names.containsKey(value)) {
            text.append(use(value) + " = ");
        }
        text.append(lower(value.op) + (value.type == Type.VOID ? "" : "." + lower(value.type)) + detail(value));
        for (int i = 0; i < value.arity(); i++) {
            text.append(i == 0 ? " " : ", ").append(use(value.operand(i)));
        }
        if (value.line != null && !value.line.equals(line)) {
            text.append("  ; ").append(value.line);
        }
        line = value.line;
        text.append('\n');
    }

    private static String detail(Value value) {
        return switch (value.op) {
            case LOAD, LOAD_VOLATILE, STORE -> " " + lower(value.space()) + "[" + value.width() + "]";
            case ATOMIC -> " " + lower(value.space()) + " " + lower(Atomic.values()[(int) value.immediate]);
            case CALL -> " " + value.callee();
            case OUTPUT -> " $" + value.port().name() + ",";
            case QUAD_SWIZZLE, SHUFFLE, BALLOT, RESULT -> " [" + value.immediate + "]";
            default -> "";
        };
    }
}
