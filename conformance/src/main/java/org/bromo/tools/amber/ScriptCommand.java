package org.bromo.tools.amber;

import java.util.List;

/** One step of a script. */
public sealed interface ScriptCommand {
    int line();

    /** A command that uses a pipeline. */
    sealed interface OfPipeline extends ScriptCommand {
        ScriptPipeline pipeline();
    }

    /** A command that only looks at buffers. */
    sealed interface Expectation extends ScriptCommand {
        ScriptBuffer buffer();
    }

    /**
     * CLEAR_COLOR, CLEAR_DEPTH or CLEAR_STENCIL. Each sets, from index {@code first} on, some of the six clear values:
     * red, green, blue, alpha, depth and stencil.
     */
    record SetClearValues(int line, ScriptPipeline pipeline, int first, List<Float> values) implements OfPipeline {
        public static final int DEPTH = 4;
        public static final int STENCIL = 5;
    }

    record Clear(int line, ScriptPipeline pipeline) implements OfPipeline {}

    record Dispatch(int line, ScriptPipeline pipeline, int x, int y, int z) implements OfPipeline {}

    /** A RUN of a ray tracing pipeline. It names its tables for ray generation, misses, hits and callables, or has "". */
    record TraceRays(int line, ScriptPipeline pipeline, List<String> tables, int x, int y, int z)
            implements OfPipeline {}

    /** A DRAW_GRID, or a DRAW_RECT, for which the columns and rows are zero. */
    record DrawArea(int line, ScriptPipeline pipeline, Area area, int columns, int rows) implements OfPipeline {}

    /**
     * DRAW_ARRAY. A count of zero reaches the end of the vertices or indices.
     *
     * @param vertexOffset what is added to each index, which only VkScript can set
     */
    record DrawArray(
            int line,
            ScriptPipeline pipeline,
            int topology,
            boolean indexed,
            int first,
            int count,
            int vertexOffset,
            int firstInstance,
            int instances)
            implements OfPipeline {
        /** Returns how many vertices or indices the script has to draw from. */
        public int available() {
            if (indexed) {
                return pipeline.indices().map(ScriptBuffer::elements).orElse(0);
            }
            return pipeline.vertexData().values().stream()
                    .filter(data -> !data.attribute().perInstance())
                    .mapToInt(data -> Math.ceilDiv(
                            Math.max(0, data.buffer().size() - data.attribute().offset()),
                            data.attribute().stride()))
                    .min()
                    .orElse(0);
        }

        public int drawn() {
            return count > 0 ? count : available() - first;
        }
    }

    record Copy(int line, ScriptBuffer from, ScriptBuffer to) implements ScriptCommand {}

    /** A write by the host of values that begin at a byte offset. Only VkScript has it. */
    record Write(int line, ScriptBuffer buffer, ElementType type, int offset, List<Long> values)
            implements ScriptCommand {}

    record Repeat(int line, int count, List<ScriptCommand> body) implements ScriptCommand {}

    /** An expectation of the values that begin at a byte offset. {@link Field} describes their form. */
    record ExpectValues(
            int line,
            ScriptBuffer buffer,
            ElementType type,
            int offset,
            Relation relation,
            List<Long> values,
            List<Tolerance> tolerances)
            implements Expectation {}

    /** An expectation of the colour of an area. The colour has three or four channels, from 0 to 255. */
    record ExpectColor(int line, ScriptBuffer buffer, Area area, List<Double> color, List<Tolerance> tolerances)
            implements Expectation {}

    record ExpectBuffer(int line, ScriptBuffer buffer, Metric metric, ScriptBuffer other, double tolerance)
            implements Expectation {}

    record Area(int x, int y, int width, int height) {}

    record Tolerance(double amount, boolean percent) {
        /** A NaN matches only a NaN. A percentage is relative to {@code reference}. */
        public boolean admits(double value, double reference) {
            if (!Double.isFinite(value) || !Double.isFinite(reference)) {
                return Double.compare(value, reference) == 0;
            }
            return Math.abs(value - reference) <= (percent ? amount / 100 * Math.abs(reference) : amount);
        }
    }

    enum Relation {
        EQ,
        NE,
        LT,
        LE,
        GT,
        GE
    }

    enum Metric {
        EQ_BUFFER,
        RMSE_BUFFER,
        EQ_HISTOGRAM_EMD_BUFFER
    }
}
