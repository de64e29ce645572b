package org.bromo.pipeline.runtime;

import java.util.List;

/** The superclass of a routine's generated class, with the objects and constants that its bytecode refers to by index. */
public abstract class RoutineCode {
    public GroupRunner[] groups = {};
    public CallRunner[] sites = {};
    public AtomicUpdates[] atomics = {};
    public int[][] fields = {};

    /**
     * The source location of each loop. As constants in the class, these would let debug information change the
     * bytecode.
     */
    public String[] loops = {};

    // These arrays hold the same constants in each type, since the JVM's interpreter turns bits into a float by a
    // native call.
    public int[] ints = {};
    public long[] longs = {};
    public float[] floats = {};
    public double[] doubles = {};

    public final void setConstants(List<Long> bits) {
        ints = new int[bits.size()];
        longs = new long[ints.length];
        floats = new float[ints.length];
        doubles = new double[ints.length];
        for (int i = 0; i < ints.length; i++) {
            longs[i] = bits.get(i);
            ints[i] = (int) longs[i];
            floats[i] = Float.intBitsToFloat(ints[i]);
            doubles[i] = Double.longBitsToDouble(longs[i]);
        }
    }

    /** Runs the routine on the register file's outermost set of live lanes. */
    public abstract void run(RegisterFile registers);
}
