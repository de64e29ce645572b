package org.bromo.pipeline.fuzz;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bromo.pipeline.fuzz.Tree.Address;
import org.bromo.pipeline.fuzz.Tree.Apply;
import org.bromo.pipeline.fuzz.Tree.Assign;
import org.bromo.pipeline.fuzz.Tree.Barrier;
import org.bromo.pipeline.fuzz.Tree.Block;
import org.bromo.pipeline.fuzz.Tree.Call;
import org.bromo.pipeline.fuzz.Tree.Exit;
import org.bromo.pipeline.fuzz.Tree.Expression;
import org.bromo.pipeline.fuzz.Tree.Function;
import org.bromo.pipeline.fuzz.Tree.If;
import org.bromo.pipeline.fuzz.Tree.Input;
import org.bromo.pipeline.fuzz.Tree.Literal;
import org.bromo.pipeline.fuzz.Tree.Load;
import org.bromo.pipeline.fuzz.Tree.Loop;
import org.bromo.pipeline.fuzz.Tree.Peek;
import org.bromo.pipeline.fuzz.Tree.Place;
import org.bromo.pipeline.fuzz.Tree.Region;
import org.bromo.pipeline.fuzz.Tree.Share;
import org.bromo.pipeline.fuzz.Tree.Statement;
import org.bromo.pipeline.fuzz.Tree.Store;
import org.bromo.pipeline.fuzz.Tree.Switch;
import org.bromo.pipeline.fuzz.Tree.Update;
import org.bromo.pipeline.fuzz.Tree.Var;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Type;

/** Writes a random program as a compute shader. What only the IR has comes out as text for a person to read. */
final class GlslWriter {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\b[ABCDTUR]\\b");

    private static final Map<Type, String> TYPES =
            Map.of(Type.BOOL, "bool", Type.I32, "int", Type.I64, "int64_t", Type.F32, "float", Type.F64, "double");

    private static final String PRELUDE = """
            #version 450
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            #extension GL_KHR_shader_subgroup_arithmetic : require
            #extension GL_KHR_shader_subgroup_ballot : require
            #extension GL_KHR_shader_subgroup_clustered : require
            #extension GL_KHR_shader_subgroup_quad : require
            #extension GL_KHR_shader_subgroup_shuffle : require
            #extension GL_KHR_shader_subgroup_vote : require
            layout(local_size_x = %d) in;
            layout(push_constant) uniform Uniforms { int u0, u1; };
            layout(binding = 0) readonly buffer Table { int table[]; };
            layout(binding = 1) buffer Common { int totals[]; };
            layout(binding = 2) buffer Own { int own[][4]; };
            layout(binding = 3) buffer Results { int64_t results[]; };
            int small[4];
            int large[64];
            shared int slots[gl_WorkGroupSize.x];
            struct Pair { int first, second; };
            int last(int x) { return 31; }
            int last(int64_t x) { return 63; }
            float times(float a, float b) { precise float p = a * b; return p; }
            double times(double a, double b) { precise double p = a * b; return p; }
            float choose(bool c, float a, float b) { return c ? a : b; }
            double choose(bool c, double a, double b) { return c ? a : b; }
            int bitsOf(float a) { return mix(floatBitsToInt(a), 1, isnan(a)); }
            int64_t bitsOf(double a) { return isnan(a) ? 1L : doubleBitsToInt64(a); }
            int64_t wide(int i) { return pack64(ivec2(table[i], table[i + 1])); }
            int inserted(ivec4 v, int i, int x) { v[i & 3] = x; v *= ivec4(1, 3, 5, 7); return v.x + v.y + v.z + v.w; }
            int folded(uvec4 bits) { return int(bits.x + 3u * bits.y + bits.z + bits.w); }
            int ifHere(int v, uint i) { return mix(0, v, subgroupBallotBitExtract(subgroupBallot(true), i)); }
            int shuffled(int v, uint i) { i %%= gl_SubgroupSize; return ifHere(subgroupShuffle(v, i), i); }
            int swapped(int v) { return ifHere(subgroupQuadSwapHorizontal(v), gl_SubgroupInvocationID ^ 1u); }
            int exchanged(int v, uint i) {
                slots[gl_LocalInvocationIndex] = v;
                barrier();
                v = slots[i %% gl_WorkGroupSize.x];
                barrier();
                return v;
            }
            """;

    private final StringBuilder text = new StringBuilder();
    private final Set<Integer> continues = new HashSet<>();
    private String returning;

    private GlslWriter() {}

    static String shader(Tree tree, Batch batch) {
        String functions = functions(tree);
        List<Var> results = tree.main().interfaces();
        GlslWriter writer = new GlslWriter();
        writer.line(0, "void main() {");
        writer.line(1, "small = int[4](0, 0, 0, 0);");
        if (functions.contains("large[")) {
            writer.line(1, "for (int i = 0; i < 64; i++) large[i] = 0;");
        }
        writer.declare(results);
        writer.line(1, "f0(%s);", writer.list(results));
        for (int i = 0; i < results.size(); i++) {
            String bits =
                    switch (results.get(i).type()) {
                        case BOOL -> "-int(%s)";
                        case F32 -> "floatBitsToInt(%s)";
                        case F64 -> "doubleBitsToInt64(%s)";
                        default -> "%s";
                    };
            String value = bits.formatted(writer.value(results.get(i)));
            writer.line(1, "results[gl_GlobalInvocationID.x * %du + %du] = %s;", results.size(), i, value);
        }
        writer.line(0, "}");
        return PRELUDE.formatted(batch.groupSize()) + functions + writer.text;
    }

    static String functions(Tree tree) {
        GlslWriter writer = new GlslWriter();
        tree.functions().reversed().forEach(writer::function);
        return writer.text.toString();
    }

    private void line(int depth, String format, Object... arguments) {
        text.append("    ".repeat(depth)).append(format.formatted(arguments)).append('\n');
    }

    private void declare(List<Var> variables) {
        variables.forEach(v -> line(1, "%1$s %2$s = %1$s(0);", TYPES.get(v.type()), value(v)));
    }

    private void function(Function function) {
        boolean main = function.number() == 0;
        String parameters = function.interfaces().stream()
                .map(v -> (main ? "inout " : "") + TYPES.get(v.type()) + " " + value(v))
                .collect(Collectors.joining(", "));
        returning = main ? "return;" : "return " + value(function.interfaces().getFirst()) + ";";
        line(0, "%s f%d(%s) {", main ? "void" : "int", function.number(), parameters);
        declare(function.locals());
        if (!main) {
            line(1, "%s &= 3;", value(function.interfaces().get(1)));
        }
        write(function.body(), 1);
        line(1, returning);
        line(0, "}");
    }

    private void write(List<Statement> statements, int depth) {
        statements.forEach(statement -> write(statement, depth));
    }

    private void write(Statement statement, int depth) {
        switch (statement) {
            case Assign(Var target, Expression value) -> line(depth, "%s = %s;", value(target), value(value));
            case Store(Place place, Expression value) -> line(depth, "%s = %s;", place(place), value(value));
            case Update(Var old, Atomic kind, Place place, Expression value) ->
                line(depth, "%s = %s;", value(old), atomic(kind).formatted(place(place), value(value)));
            case Barrier() -> line(depth, "memoryBarrier();");
            case Share(Var target, Collective collective, Expression value, Expression source) ->
                line(depth, "%s = %s;", value(target), fill(collective.glsl, Type.I32, List.of(value, source)));
            case Call(Var target, int function, List<Expression> arguments) ->
                line(depth, "%s = f%d(%s);", value(target), function, list(arguments));
            case If(Expression condition, List<Statement> then, List<Statement> otherwise) -> {
                line(depth, "if (%s) {", value(condition));
                write(then, depth + 1);
                if (!otherwise.isEmpty()) {
                    line(depth, "} else {");
                    write(otherwise, depth + 1);
                }
                line(depth, "}");
            }
            case Block(int label, List<Statement> body) -> {
                line(depth, "switch (0) { default: { // label %d", label);
                write(body, depth + 1);
                line(depth, "} }");
            }
            case Loop loop -> loop(loop, depth);
            case Switch choice -> choose(choice, depth);
            case Exit(int label) -> {
                String jump = label == Tree.RETURN ? returning : continues.contains(label) ? "continue;" : "break;";
                line(depth, "%s // to label %d", jump, label);
            }
        }
    }

    private static String atomic(Atomic kind) {
        return switch (kind) {
            case EXCHANGE -> "atomicExchange(%s, %s)";
            case COMPARE_EXCHANGE -> "atomicCompSwap(%s, 0, %s)";
            default ->
                "atomic" + kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT) + "(%s, %s)";
        };
    }

    private void loop(Loop loop, int depth) {
        continues.add(loop.label() + 1);
        String counter = value(loop.counter());
        String test = "%s < (%s & %d)".formatted(counter, value(loop.trips()), Tree.MAX_TRIPS);
        if (loop.testsFirst()) {
            line(depth, "for (%1$s = 0; %2$s; %1$s++) { // label %3$d", counter, test, loop.label());
        } else {
            line(depth, "%s = 0; do { // label %d", counter, loop.label());
        }
        write(loop.body(), depth + 1);
        line(depth, loop.testsFirst() ? "}" : "} while (++%s);", test);
    }

    private void choose(Switch choice, int depth) {
        line(depth, "switch (%s) { // label %d", value(choice.selector()), choice.label());
        for (int i = 0; i < choice.cases().size(); i++) {
            line(depth, i == choice.fallback() ? "default: {" : "case %d: {", i);
            write(choice.cases().get(i), depth + 1);
            line(depth, "}");
        }
        line(depth, "}");
    }

    private String list(List<? extends Expression> expressions) {
        return expressions.stream().map(this::value).collect(Collectors.joining(", "));
    }

    private String value(Expression expression) {
        return switch (expression) {
            case Literal(Type type, long bits) ->
                switch (type) {
                    case BOOL -> Boolean.toString(bits != 0);
                    case I32 -> bits >= 0 ? Long.toString(bits) : "int(%#xu)".formatted((int) bits);
                    case I64 -> "int64_t(%#xUL)".formatted(bits);
                    case F32 -> "uintBitsToFloat(%#xu)".formatted((int) bits);
                    default -> "uint64BitsToDouble(%#xUL)".formatted(bits);
                };
            case Var variable -> "v" + variable.number();
            case Input.GLOBAL_INDEX -> "int(gl_GlobalInvocationID.x)";
            case Input.LOCAL_INDEX -> "int(gl_LocalInvocationIndex)";
            case Input.FIRST_UNIFORM -> "u0";
            case Input.SECOND_UNIFORM -> "u1";
            case Apply(Operation operation, List<Expression> operands) ->
                operation.glsl() == null
                        ? "%s_%s(%s)".formatted(operation.name(), operation.result(), list(operands))
                        : fill(operation.glsl(), operation.result(), operands);
            case Load(Type type, Place place)
            when type.isWide() && place.region() == Region.TABLE ->
                (type == Type.F64 ? "int64BitsToDouble(wide(%s))" : "wide(%s)").formatted(value(place.index()));
            case Load(Type type, Place place) -> type.isFloat() ? "intBitsToFloat(" + place(place) + ")" : place(place);
            case Address(Expression word) -> "address(" + value(word) + ")";
            case Peek(Var address, Expression index) -> "peek(" + list(List.of(address, index)) + ")";
        };
    }

    private String fill(String template, Type result, List<Expression> operands) {
        String first = TYPES.get(operands.getFirst().type());
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(match -> Matcher.quoteReplacement(
                        switch (match.group()) {
                            case "T" -> first;
                            case "U" -> "u" + first;
                            case "R" -> TYPES.get(result);
                            default -> value(operands.get(match.group().charAt(0) - 'A'));
                        }));
    }

    private String place(Place place) {
        String element =
                switch (place.region()) {
                    case TABLE -> "table[%s]";
                    case COMMON -> "totals[%s]";
                    case OWN -> "own[gl_GlobalInvocationID.x][%s & 3]";
                    case SMALL_ARRAY -> "small[%s & 3]";
                    case LARGE_ARRAY -> "large[%s & 63]";
                };
        boolean plain = place.skew() == 0 && place.bytes() == 4;
        return element.formatted(value(place.index()))
                + (plain ? "" : " /* %d bytes from byte %d */".formatted(place.bytes(), place.skew()));
    }
}
