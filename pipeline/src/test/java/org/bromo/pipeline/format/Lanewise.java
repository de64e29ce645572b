package org.bromo.pipeline.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;

/** Runs some IR over columns of 32-bit words, one row to a lane. Floats go in and out as their bits. */
public final class Lanewise {
    private static final int FIRST_OUTPUT = 32;
    private static final RegisterFile REGISTERS = new RegisterFile();

    private Lanewise() {}

    public static int[][] run(BiFunction<Builder, Value[], List<Value>> code, int[]... columns) {
        Builder b = new Builder("test");
        Value[] inputs = new Value[columns.length];
        Arrays.setAll(inputs, i -> b.input(port(1 + i)));
        List<Value> outputs = new ArrayList<>(code.apply(b, inputs));
        for (int i = 0; i < outputs.size(); i++) {
            b.output(port(FIRST_OUTPUT + i), b.bits(outputs.get(i)));
        }
        Routine routine = Routine.compile(b.finish());
        int rows = columns[0].length;
        int[][] results = new int[outputs.size()][rows];
        for (int first = 0; first < rows; first += RegisterFile.BATCH) {
            int count = Math.min(RegisterFile.BATCH, rows - first);
            for (int i = 0; i < columns.length; i++) {
                System.arraycopy(columns[i], first, REGISTERS.ints(port(1 + i)), 0, count);
            }
            REGISTERS.activate(count);
            routine.run(REGISTERS);
            for (int i = 0; i < results.length; i++) {
                System.arraycopy(REGISTERS.ints(port(FIRST_OUTPUT + i)), 0, results[i], first, count);
            }
        }
        return results;
    }

    public static int bits(double value) {
        return Float.floatToIntBits((float) value);
    }

    public static float real(int bits) {
        return Float.intBitsToFloat(bits);
    }

    private static Port port(int number) {
        return Port.varying("column", Type.I32, number);
    }
}
