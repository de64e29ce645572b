package org.bromo.rasterizer.transfer;

import java.util.Arrays;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;

/** The uniform ports through which a routine, with a lane for each texel of a rectangle, reaches one surface. */
record TexelGrid(Port address, Port bytes, Port rowPitch, Port samplePitch) {
    /** A lane's column and row, from the rectangle's corner. */
    static final Port X = Port.varying("x", Type.I32, 1);

    static final Port Y = Port.varying("y", Type.I32, 2);

    static final TexelGrid TARGET = at(0);
    static final TexelGrid SOURCE = at(4);
    static final int FIRST_FREE_UNIFORM = 8;

    private static TexelGrid at(int first) {
        return new TexelGrid(
                Port.uniform("address", Type.I64, first),
                Port.uniform("bytes", Type.I32, first + 1),
                Port.uniform("rowPitch", Type.I32, first + 2),
                Port.uniform("samplePitch", Type.I32, first + 3));
    }

    Memory memory(Builder b, Space space) {
        return new Memory(space, b.input(address), b.input(bytes));
    }

    Value offset(Builder b, Format format, int sample) {
        Value offset = b.add(b.mul(b.input(Y), b.input(rowPitch)), b.mul(b.input(X), format.bytes()));
        return b.add(offset, b.mul(b.input(samplePitch), sample));
    }

    void bind(RegisterFile registers, Surface rectangle) {
        registers.set(address, rectangle.address());
        registers.set(bytes, rectangle.bytes());
        registers.set(rowPitch, rectangle.rowPitch());
        registers.set(samplePitch, rectangle.samplePitch());
    }

    /** Sets some lanes to their indices plus an offset, in a loop that C2 vectorises. */
    private static void add(int[] to, int first, int count, int offset) {
        for (int lane = first; lane < first + count; lane++) {
            to[lane] = RegisterFile.LANE_INDICES[lane] + offset;
        }
    }

    /** Runs a routine for each texel of its target, a rectangle of one layer. */
    static void run(RegisterFile registers, Routine routine, Surface target) {
        TARGET.bind(registers, target);
        int[] columns = registers.ints(X);
        int[] rows = registers.ints(Y);
        int lanes = 0;
        for (int y = 0; y < target.height(); y++) {
            for (int x = 0; x < target.width(); ) {
                int count = Math.min(target.width() - x, RegisterFile.BATCH - lanes);
                add(columns, lanes, count, x - lanes);
                Arrays.fill(rows, lanes, lanes + count, y);
                lanes += count;
                x += count;
                if (lanes == RegisterFile.BATCH || (x == target.width() && y == target.height() - 1)) {
                    registers.activate(lanes);
                    routine.run(registers);
                    lanes = 0;
                }
            }
        }
    }
}
