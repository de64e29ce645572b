package org.bromo.pipeline.runtime;

import java.util.Arrays;
import java.util.Objects;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.schedule.RegisterCounts;
import org.jspecify.annotations.Nullable;

/**
 * One thread's register file. Each varying register is an array with an element for each lane; ports come first, and a
 * routine's own registers follow. Routines that run one after another in a register file pass values through its ports.
 */
public final class RegisterFile {
    public static final int MAX_LANES = 1024;

    /** The lanes of an ordinary batch: enough to pay for each call, and few enough to stay in the nearer caches. */
    public static final int BATCH = 512;

    /**
     * The length of every register. Arrays are made one after another, and with this length their first lanes fall in
     * different cache sets.
     */
    private static final int LENGTH = MAX_LANES + 524;

    private static final int MAX_BLOCK = 64;

    /** {@link #sample} picks one call in so many. */
    public static final int SAMPLING = 8;

    private static final Type[] TYPES = Type.values();

    /** The register that holds each lane's own index. */
    @SuppressWarnings("MutablePublicArray")
    public static final int[] LANE_INDICES = new int[LENGTH];

    /** The offset of each lane's word in a row of words. An access knows a row by this very array. */
    @SuppressWarnings("MutablePublicArray")
    public static final int[] LANE_OFFSETS = new int[LENGTH];

    static {
        for (int lane = 0; lane < MAX_LANES; lane++) {
            LANE_OFFSETS[lane] = 4 * lane;
            LANE_INDICES[lane] = lane;
        }
    }

    // Generated code reads these fields.
    public int[][] ints = new int[tableLength(Port.LIMIT)][];
    public float[][] floats = new float[tableLength(Port.LIMIT)][];
    public long[][] longs = new long[tableLength(Port.LIMIT)][];
    public double[][] doubles = new double[tableLength(Port.LIMIT)][];

    /** The bits of the uniform values. Those of a 32-bit value are sign-extended. */
    public long[] uniforms = new long[tableLength(Port.LIMIT)];

    /** The live lanes at each depth of divergent control flow. */
    public LiveLanes[] lanes = {new LiveLanes()};

    /** This field is always zero. Generated loops use it to hide a constant from C2. */
    public int opaqueZero;

    /** The watchdog of the job that this thread runs. */
    public Watchdog watchdog = Watchdog.NONE;

    /** In the callee's register file of a ray tracing shader, this runs the shaders that it calls. */
    public ShaderCall.@Nullable Scheduler scheduler;

    public final Gather gather = new Gather();

    public final Scatter scatter = new Scatter();

    /** The splitter of the batch. A callee's register file shares its caller's splitter. */
    public final BatchSplitter splitter;

    private final int[] reserved = new int[TYPES.length];
    private final Alignment alignment = new Alignment();

    /** The serial numbers of the routines whose registers are reserved here, indexed by their low bits. */
    private final long[] prepared = new long[64];

    /** The series of batches whose steady values are in the registers, and the lanes for which they were computed. */
    private long series;

    private int seriesLanes;

    private int random;
    private int count;
    private int activeLanes = -1;
    private @Nullable RegisterFile callee;
    private float @Nullable [] unwanted;

    public RegisterFile() {
        splitter = new BatchSplitter(this);
    }

    private RegisterFile(RegisterFile caller) {
        splitter = caller.splitter;
    }

    /** Returns a length that has room for a number. It is a power of two, because fused loops use it as a mask. */
    private static int tableLength(int number) {
        return 2 * Integer.highestOneBit(number);
    }

    public int[] ints(Port port) {
        return intRegister(port.number());
    }

    public float[] floats(Port port) {
        return floatRegister(port.number());
    }

    public long[] longs(Port port) {
        return longRegister(port.number());
    }

    public double[] doubles(Port port) {
        return doubleRegister(port.number());
    }

    /** Returns a varying port's array, of whatever type. */
    Object register(Port port) {
        return register(port.type(), port.number());
    }

    /** Sets a uniform port to an integer, or to a float's bits. */
    public void set(Port port, long bits) {
        uniforms[port.number()] = port.type().isWide() ? bits : (int) bits;
    }

    /**
     * Replaces the registers that a collection has moved off their cache lines. Their contents are lost, so call it
     * between jobs, and ask for ports' arrays again afterwards.
     */
    public void realign() {
        if (alignment.mayHaveMoved()) {
            realign(0);
            series = 0;
            activeLanes = -1;
        }
    }

    private void realign(int first) {
        for (int number = first; number < ints.length; number++) {
            if (ints[number] != null && !alignment.isAligned(ints[number])) {
                ints[number] = alignment.newInts(LENGTH);
            }
        }
        for (int number = first; number < floats.length; number++) {
            if (floats[number] != null && !alignment.isAligned(floats[number])) {
                floats[number] = alignment.newFloats(LENGTH);
            }
        }
        unwanted = null;
        if (callee != null) {
            callee.realign(Port.LIMIT);
        }
    }

    public boolean isPreparedFor(long serial) {
        return prepared[(int) serial & 63] == serial;
    }

    public void setPreparedFor(long serial) {
        prepared[(int) serial & 63] = serial;
    }

    /**
     * Notes that a batch of a series is about to run, and returns whether an earlier one has left its steady values for
     * so many lanes. Zero stands for no series. A shorter batch must end with a block, because the rest of its last block
     * runs too, and a steady mask would still hold those lanes.
     */
    public boolean continueSeries(long number, int laneCount, int block) {
        boolean fits = laneCount == seriesLanes || (laneCount < seriesLanes && laneCount % block == 0);
        boolean continues = number != 0 && number == series && fits;
        series = number;
        seriesLanes = continues ? seriesLanes : laneCount;
        return continues;
    }

    /** Begins a batch of this many lanes, all active. */
    public void activate(int laneCount) {
        Objects.checkIndex(laneCount - 1, MAX_LANES);
        if (laneCount != activeLanes) {
            int[] active = ints(Port.ACTIVE);
            if (laneCount > activeLanes) {
                Arrays.fill(active, Math.max(activeLanes, 0), laneCount, -1);
            }
            Arrays.fill(active, laneCount, activeLanes < 0 ? MAX_LANES : Math.max(activeLanes, laneCount), 0);
            activeLanes = laneCount;
        }
        count = laneCount;
    }

    /** Begins a batch in which the lanes of a mask, from an index on, are active. The first must be one of them. */
    public void activate(int laneCount, int[] mask, int first) {
        int[] active = ints(Port.ACTIVE);
        System.arraycopy(mask, first, active, 0, laneCount);
        Arrays.fill(active, laneCount, (laneCount + MAX_BLOCK - 1) & -MAX_BLOCK, 0);
        activeLanes = -1;
        count = laneCount;
    }

    public int laneCount() {
        return count;
    }

    /** Returns the register file of the routines that are called from this one. Its ports are this file's registers. */
    public RegisterFile callee() {
        if (callee == null) {
            callee = new RegisterFile(this);
        }
        callee.watchdog = watchdog;
        return callee;
    }

    /** Returns the register or, if it is null, a scratch register that nothing reads. */
    public float[] orUnwanted(float @Nullable [] register) {
        if (register != null) {
            return register;
        }
        if (unwanted == null) {
            unwanted = alignment.newFloats(LENGTH);
        }
        return unwanted;
    }

    /** Picks calls at random, so that few of them touch a counter that threads share. */
    public boolean sample() {
        random = random * 1664525 + 1013904223;
        return (random >>> 16) % SAMPLING == 0;
    }

    /** Makes sure that a varying port has its array. */
    public void reserve(Port port) {
        register(port);
    }

    /** Makes sure that a routine's own registers exist. */
    public void reserve(RegisterCounts needed) {
        reserveAll(Type.I32, needed.ints());
        reserveAll(Type.F32, needed.floats());
        reserveAll(Type.I64, needed.longs());
        reserveAll(Type.F64, needed.doubles());
        if (uniforms.length < Port.LIMIT + needed.uniforms()) {
            uniforms = Arrays.copyOf(uniforms, tableLength(Port.LIMIT + needed.uniforms()));
        }
        while (lanes.length < needed.depth()) {
            lanes = Arrays.copyOf(lanes, lanes.length + 1);
            lanes[lanes.length - 1] = new LiveLanes();
        }
    }

    private void reserveAll(Type type, int registers) {
        while (reserved[type.ordinal()] < registers) {
            register(type, Port.LIMIT + reserved[type.ordinal()]);
            reserved[type.ordinal()]++;
        }
    }

    /** Returns a register's array, which is made when it is first asked for. */
    private Object register(Type type, int number) {
        return switch (type) {
            case F32 -> floatRegister(number);
            case I64 -> longRegister(number);
            case F64 -> doubleRegister(number);
            default -> intRegister(number);
        };
    }

    private int[] intRegister(int number) {
        if (number >= ints.length) {
            ints = Arrays.copyOf(ints, tableLength(number));
        }
        if (ints[number] == null) {
            ints[number] = alignment.newInts(LENGTH);
        }
        return ints[number];
    }

    private float[] floatRegister(int number) {
        if (number >= floats.length) {
            floats = Arrays.copyOf(floats, tableLength(number));
        }
        if (floats[number] == null) {
            floats[number] = alignment.newFloats(LENGTH);
        }
        return floats[number];
    }

    private long[] longRegister(int number) {
        if (number >= longs.length) {
            longs = Arrays.copyOf(longs, tableLength(number));
        }
        if (longs[number] == null) {
            longs[number] = new long[LENGTH];
        }
        return longs[number];
    }

    private double[] doubleRegister(int number) {
        if (number >= doubles.length) {
            doubles = Arrays.copyOf(doubles, tableLength(number));
        }
        if (doubles[number] == null) {
            doubles[number] = new double[LENGTH];
        }
        return doubles[number];
    }
}
