package org.bromo.pipeline.runtime;

import java.lang.invoke.VarHandle;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** Checked loads, stores and atomics, lane by lane. {@link Gather} and {@link Scatter} have the fast forms. */
public final class CheckedAccess {
    private static final long UNSIGNED = 0xffffffffL;
    private static final Atomic[] ATOMICS = Atomic.values();

    /** For each kind of atomic that combines two values, the operation of the same name. */
    private static final Op[] OPERATIONS = new Op[ATOMICS.length];

    static {
        for (int kind = Atomic.ADD.ordinal(); kind < ATOMICS.length; kind++) {
            OPERATIONS[kind] = Op.valueOf(ATOMICS[kind].name());
        }
    }

    private CheckedAccess() {}

    /** Returns the bound below which an offset must be for an access of so many bytes to lie inside a range. */
    static long offsetsIn(long base, int limit, int bytes) {
        // An address that a skipped branch did not compute is zero.
        return base == 0 ? 0 : Math.max(Integer.toUnsignedLong(limit) - bytes + 1, 0);
    }

    /** Returns the address of an access, or zero if it is out of range. */
    static long address(long base, int limit, int offset, int bytes) {
        long unsigned = Integer.toUnsignedLong(offset);
        return unsigned < offsetsIn(base, limit, bytes) ? base + unsigned : 0;
    }

    public static long load(long base, int limit, int offset, int displacement, int bytes) {
        return load(address(base, limit, offset + displacement, bytes), bytes);
    }

    private static long load(long address, int bytes) {
        if (address == 0) {
            return 0;
        }
        if (bytes >= 4) {
            return bytes == 4 ? Native.getInt(address) : Native.getLong(address);
        }
        return bytes == 2 ? Native.getShort(address) & 0xffff : Native.getByte(address) & 0xff;
    }

    private static void store(long address, int bytes, long bits) {
        switch (bytes) {
            case 1 -> Native.putByte(address, (byte) bits);
            case 2 -> Native.putShort(address, (short) bits);
            case 4 -> Native.putInt(address, (int) bits);
            default -> Native.putLong(address, bits);
        }
    }

    /**
     * Loads uniform words from one record.
     *
     * @param fields pairs of a displacement and a register
     */
    public static void loadFields(RegisterFile registers, long base, int limit, int offset, int[] fields) {
        long valid = offsetsIn(base, limit, 4);
        long[] uniforms = registers.uniforms;
        for (int i = 0; i < fields.length; i += 2) {
            long field = Native.pair(fields, i);
            uniforms[(int) (field >> 32)] = word(base, valid, offset + field);
        }
    }

    private static int word(long base, long valid, long offset) {
        return (offset & UNSIGNED) < valid ? Native.getInt(base + (offset & UNSIGNED)) : 0;
    }

    /** Does a load, a store or an atomic for each live lane, on operands that generated code has set. */
    public static void perLane(Value access, Operands operands, LiveLanes lanes) {
        int bytes = access.width();
        boolean loads = access.op == Op.LOAD || access.op == Op.LOAD_VOLATILE;
        VarHandle.acquireFence();
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            long[] addresses = operands.addresses(bytes, first, end);
            if (!loads || !loadWhole(operands.result(), addresses, bytes, first, end)) {
                for (int lane = first; lane < end; lane++) {
                    long address = addresses[lane];
                    operands.setResult(lane, loads ? load(address, bytes) : change(access, operands, address, lane));
                }
            }
        }
    }

    /**
     * Does the common loads through descriptors or device addresses that differ from lane to lane. Returns false, and
     * does nothing, for any other type or width.
     */
    private static boolean loadWhole(@Nullable Object to, long[] addresses, int bytes, int first, int end) {
        if (bytes == 4 && to instanceof int[] ints) {
            for (int lane = first; lane < end; lane++) {
                ints[lane] = addresses[lane] == 0 ? 0 : Native.getInt(addresses[lane]);
            }
        } else if (bytes == 4 && to instanceof float[] floats) {
            for (int lane = first; lane < end; lane++) {
                floats[lane] = addresses[lane] == 0 ? 0 : Native.getFloat(addresses[lane]);
            }
        } else if (bytes == 8 && to instanceof long[] longs) {
            for (int lane = first; lane < end; lane++) {
                longs[lane] = addresses[lane] == 0 ? 0 : Native.getLong(addresses[lane]);
            }
        } else {
            return false;
        }
        return true;
    }

    private static long change(Value access, Operands operands, long address, int lane) {
        if (address == 0) {
            return 0;
        }
        int bytes = access.width();
        long data = operands.get(Op.DATA, lane);
        if (access.op == Op.STORE) {
            store(address, bytes, data);
            return 0;
        }
        if (address % bytes != 0) {
            return 0;
        }
        Atomic kind = ATOMICS[(int) access.immediate];
        long comparand = operands.get(Op.COMPARAND, lane);
        long old = load(address, bytes);
        while (true) {
            long next = combine(kind, access.type, old, data, comparand);
            long seen = bytes == 4
                    ? Native.compareAndExchange(address, (int) old, (int) next)
                    : Native.compareAndExchange(address, old, next);
            if (seen == old) {
                return old;
            }
            old = seen;
        }
    }

    static long combine(Atomic kind, Type type, long old, long data, long comparand) {
        if (type.isFloat() && (kind == Atomic.MIN || kind == Atomic.MAX)) {
            double a = Arithmetic.real(type, old);
            double b = Arithmetic.real(type, data);
            boolean better = Double.isNaN(a) || Double.compare(b, a) < 0 == (kind == Atomic.MIN);
            return better && !Double.isNaN(b) ? data : old;
        }
        return switch (kind) {
            case EXCHANGE -> data;
            case COMPARE_EXCHANGE -> old == comparand ? data : old;
            default -> Arithmetic.evaluate(OPERATIONS[kind.ordinal()], type, type, old, data, 0);
        };
    }
}
