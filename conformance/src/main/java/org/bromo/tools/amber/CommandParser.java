package org.bromo.tools.amber;

import static org.bromo.tools.amber.StateParser.words;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.bromo.tools.amber.ScriptCommand.Area;
import org.bromo.tools.amber.ScriptCommand.Metric;
import org.bromo.tools.amber.ScriptCommand.Relation;
import org.bromo.tools.amber.ScriptCommand.SetClearValues;
import org.bromo.tools.amber.ScriptCommand.Tolerance;
import org.bromo.tools.cli.Failure;

/** Parses the statements that become commands: clears, copies, runs, expectations and repeats. */
final class CommandParser {
    /** AmberScript's names for the topologies, in the order of {@code VkPrimitiveTopology}. */
    static final List<String> TOPOLOGIES = words("POINT_LIST LINE_LIST LINE_STRIP TRIANGLE_LIST"
            + " TRIANGLE_STRIP TRIANGLE_FAN LINE_LIST_WITH_ADJACENCY LINE_STRIP_WITH_ADJACENCY"
            + " TRIANGLE_LIST_WITH_ADJACENCY TRIANGLE_STRIP_WITH_ADJACENCY PATCH_LIST");

    private final Tokens tokens;
    private final SymbolTable declared;

    CommandParser(Tokens tokens, SymbolTable declared) {
        this.tokens = tokens;
        this.declared = declared;
    }

    ScriptCommand parse(String keyword) {
        int line = tokens.line();
        return switch (keyword) {
            case "CLEAR" -> new ScriptCommand.Clear(line, pipeline(true));
            case "CLEAR_COLOR" ->
                new SetClearValues(
                        line,
                        pipeline(true),
                        0,
                        color(4).stream().map(level -> level / 255f).toList());
            case "CLEAR_DEPTH" ->
                new SetClearValues(
                        line, pipeline(true), SetClearValues.DEPTH, List.of((float) tokens.real("a depth", 0, 1)));
            case "CLEAR_STENCIL" ->
                new SetClearValues(line, pipeline(true), SetClearValues.STENCIL, List.of((float)
                        tokens.integer("a stencil value", 0, 255)));
            case "COPY" -> copy(line);
            case "RUN" -> run(line);
            case "EXPECT" -> expect(line);
            case "REPEAT" -> repeat(line);
            default -> throw Failure.badInput("unknown statement '" + keyword + "'");
        };
    }

    private ScriptPipeline pipeline(boolean graphics) {
        return ofKind(declared.pipelines().next(tokens), graphics);
    }

    private static ScriptPipeline ofKind(ScriptPipeline pipeline, boolean graphics) {
        if (pipeline.isGraphics() != graphics) {
            throw Failure.badInput(
                    "'" + pipeline.name() + "' is not a " + (graphics ? "graphics" : "compute") + " pipeline");
        }
        return pipeline;
    }

    private List<Integer> color(int channels) {
        return IntStream.range(0, channels)
                .mapToObj(_ -> tokens.integer("a colour channel", 0, 255))
                .toList();
    }

    private ScriptCommand copy(int line) {
        ScriptBuffer from = declared.buffers().next(tokens);
        tokens.expect("TO");
        return new ScriptCommand.Copy(line, from, declared.buffers().next(tokens));
    }

    private ScriptCommand repeat(int line) {
        int count = tokens.integer("a count", 1, ScriptLimits.REPEATS);
        tokens.endLine();
        List<ScriptCommand> body = new ArrayList<>();
        while (tokens.inBlock("REPEAT", line)) {
            if (tokens.accept("REPEAT")) {
                throw Failure.badInput("REPEAT cannot be nested");
            }
            body.add(parse(tokens.word("a command")));
            tokens.endLine();
        }
        return new ScriptCommand.Repeat(line, count, body);
    }

    private ScriptCommand run(int line) {
        tokens.accept("TIMED_EXECUTION");
        ScriptPipeline pipeline = declared.pipelines().next(tokens);
        if (pipeline.rays().isPresent()) {
            return new RayPipelineParser(tokens, declared, pipeline).run(line);
        }
        if (!pipeline.isGraphics() && !tokens.peek().startsWith("DRAW")) {
            String what = "a number of workgroups";
            return new ScriptCommand.Dispatch(
                    line, pipeline, tokens.natural(what), tokens.natural(what), tokens.natural(what));
        }
        ofKind(pipeline, true);
        int form = tokens.choice(words("DRAW_RECT DRAW_GRID DRAW_ARRAY"));
        if (form == 2) {
            return drawArray(line, pipeline);
        }
        int far = Integer.MAX_VALUE;
        Area area = new Area(
                tokens.after("POS", -far, far),
                tokens.integer("y", -far, far),
                tokens.after("SIZE", -far, far),
                tokens.integer("a height", -far, far));
        if (form == 0) {
            return new ScriptCommand.DrawArea(line, pipeline, area, 0, 0);
        }
        int columns = tokens.after("CELLS", 1, ScriptLimits.GRID_CELLS);
        int rows = tokens.integer("a number of rows", 1, ScriptLimits.GRID_CELLS);
        ScriptLimits.check((long) columns * rows, ScriptLimits.GRID_CELLS, "cells");
        return new ScriptCommand.DrawArea(line, pipeline, area, columns, rows);
    }

    private ScriptCommand drawArray(int line, ScriptPipeline pipeline) {
        tokens.expect("AS");
        int topology = TOPOLOGIES.indexOf(tokens.peek().toUpperCase(Locale.ROOT));
        if (topology < 0) {
            throw tokens.expected("one of " + String.join(", ", TOPOLOGIES));
        }
        tokens.word("a topology");
        List<String> options = words("START_IDX COUNT START_INSTANCE INSTANCE_COUNT INDEXED");
        int[] values = {0, 0, 0, 1, 0};
        while (!tokens.atLineEnd()) {
            int option = tokens.choice(options);
            String name = options.get(option);
            int least = name.endsWith("COUNT") ? 1 : 0;
            values[option] = name.equals("INDEXED") ? 1 : tokens.integer(name, least, Integer.MAX_VALUE);
        }
        return new ScriptCommand.DrawArray(
                line, pipeline, topology, values[4] == 1, values[0], values[1], 0, values[2], values[3]);
    }

    private ScriptCommand expect(int line) {
        ScriptBuffer buffer = declared.buffers().next(tokens);
        int form = tokens.choice(words("EQ_BUFFER RMSE_BUFFER EQ_HISTOGRAM_EMD_BUFFER IDX"));
        if (form < Metric.values().length) {
            Metric metric = Metric.values()[form];
            ScriptBuffer other = declared.buffers().next(tokens);
            double tolerance = 0;
            if (metric != Metric.EQ_BUFFER) {
                tokens.expect("TOLERANCE");
                tolerance = tokens.real("TOLERANCE", 0, Double.MAX_VALUE);
            }
            return new ScriptCommand.ExpectBuffer(line, buffer, metric, other, tolerance);
        }
        int x = tokens.natural("IDX");
        if (tokens.atNumber()) {
            int far = ScriptLimits.BUFFER_BYTES;
            Area area =
                    new Area(x, tokens.natural("y"), tokens.after("SIZE", 1, far), tokens.integer("a height", 1, far));
            List<Double> color = color(3 + tokens.choice(words("EQ_RGB EQ_RGBA"))).stream()
                    .map(Integer::doubleValue)
                    .toList();
            return new ScriptCommand.ExpectColor(line, buffer, area, color, tolerances());
        }
        List<Tolerance> tolerances = tolerances();
        Relation relation = Relation.values()[tokens.choice(words(tolerances.isEmpty() ? "EQ NE LT LE GT GE" : "EQ"))];
        List<Long> values = new ArrayList<>();
        do {
            values.add(buffer.type().parse(tokens, values.size()));
        } while (!tokens.atLineEnd());
        return new ScriptCommand.ExpectValues(line, buffer, buffer.type(), x, relation, values, tolerances);
    }

    private List<Tolerance> tolerances() {
        List<Tolerance> tolerances = new ArrayList<>();
        if (tokens.accept("TOLERANCE")) {
            do {
                tolerances.add(new Tolerance(tokens.real("TOLERANCE", 0, Double.MAX_VALUE), tokens.accept("%")));
            } while (tokens.atNumber() && tolerances.size() < 4);
        }
        return tolerances;
    }
}
