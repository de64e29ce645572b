package org.bromo.pipeline.runtime;

import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Native;

/**
 * Does an atomic operation for each lane, in the order of the lanes. Consecutive lanes with one address take their turns
 * on a copy of its value, and a single locked instruction then publishes all their changes.
 */
public final class AtomicUpdates {
    private final Atomic kind;
    private final Type type;
    private final boolean wide;
    private final boolean alone;

    /** @param alone whether no other thread can reach the memory */
    public AtomicUpdates(Atomic kind, Type type, boolean alone) {
        this.kind = kind;
        this.type = type;
        this.alone = alone;
        wide = type.isWide();
    }

    int bytes() {
        return type.bytes();
    }

    /**
     * Updates the addresses of a range of lanes.
     *
     * @param results receives each lane's old value, or zero if its address is zero or misaligned
     */
    void run(Object results, long[] addresses, Object data, Object comparands, int first, int end) {
        if (!alone) {
            // An update that changes nothing only reads, and must still follow the earlier stores.
            VarHandle.fullFence();
        }
        if (kind == Atomic.ADD && !type.isFloat()) {
            add(results, addresses, data, first, end);
        } else {
            update(results, addresses, data, comparands, first, end);
        }
    }

    /** A sum needs no second try, since the lanes' old values follow from the one that the addition returns. */
    private void add(Object results, long[] addresses, Object data, int first, int end) {
        Objects.requireNonNull(results);
        Objects.requireNonNull(data);
        for (int lane = first, next; lane < end; lane = next) {
            long address = addresses[lane];
            next = lane + 1;
            if (isNowhere(address)) {
                set(results, lane, 0);
                continue;
            }
            long sum = get(data, lane);
            for (; joins(addresses, next, end, address); next++) {
                set(results, next, sum);
                sum += get(data, next) & taking(addresses[next]);
            }
            long old = fetchAndAdd(address, sum);
            set(results, lane, old);
            for (int turn = lane + 1; turn < next; turn++) {
                set(results, turn, (old + get(results, turn)) & taking(addresses[turn]));
            }
        }
    }

    private void update(Object results, long[] addresses, Object data, Object comparands, int first, int end) {
        Objects.requireNonNull(results);
        Objects.requireNonNull(data);
        Objects.requireNonNull(comparands);
        for (int lane = first, next; lane < end; lane = next) {
            long address = addresses[lane];
            next = lane + 1;
            if (isNowhere(address)) {
                set(results, lane, 0);
                continue;
            }
            long seen = wide ? Native.getLongVolatile(address) : Native.getIntVolatile(address);
            long old;
            do {
                old = seen;
                long value = old;
                next = lane;
                do {
                    long taking = taking(addresses[next]);
                    set(results, next, value & taking);
                    value ^= (value ^ combine(value, get(data, next), comparands, next)) & taking;
                } while (joins(addresses, ++next, end, address));
                seen = value == old ? old : replace(address, old, value);
            } while (seen != old);
        }
    }

    private boolean isNowhere(long address) {
        return address == 0 || (address & (wide ? 7 : 3)) != 0;
    }

    /** Lanes without an address do not end a series. Shared memory needs none, as it takes no locked instruction. */
    private boolean joins(long[] addresses, int lane, int end, long address) {
        return !alone && lane < end && ((addresses[lane] ^ address) & taking(addresses[lane])) == 0;
    }

    /** Returns all ones unless the address is zero. */
    private static long taking(long address) {
        return (address | -address) >> 63;
    }

    private long get(Object register, int lane) {
        return wide ? Native.wide(register, lane) : Native.word(register, lane);
    }

    private void set(Object register, int lane, long bits) {
        if (wide) {
            Native.setWide(register, lane, bits);
        } else {
            Native.setWord(register, lane, (int) bits);
        }
    }

    private long fetchAndAdd(long address, long sum) {
        if (!alone) {
            return wide ? Native.getAndAdd(address, sum) : Native.getAndAdd(address, (int) sum);
        }
        long old = wide ? Native.getLong(address) : Native.getInt(address);
        return replace(address, old, old + sum);
    }

    /** Returns the value that memory held, which is {@code old} if it now holds the new one. */
    private long replace(long address, long old, long value) {
        if (!alone) {
            return wide
                    ? Native.compareAndExchange(address, old, value)
                    : Native.compareAndExchange(address, (int) old, (int) value);
        }
        if (wide) {
            Native.putLong(address, value);
        } else {
            Native.putInt(address, (int) value);
        }
        return old;
    }

    /** Values of 32 bits are sign-extended, which keeps their order both with and without a sign. */
    private long combine(long old, long data, Object comparands, int lane) {
        return switch (kind) {
            case EXCHANGE -> data;
            case COMPARE_EXCHANGE -> old == get(comparands, lane) ? data : old;
            case ADD -> floatSum(old, data);
            case MIN -> type.isFloat() ? floatExtreme(old, data) : Math.min(old, data);
            case MAX -> type.isFloat() ? floatExtreme(old, data) : Math.max(old, data);
            case UMIN -> ScalarOps.umin(old, data);
            case UMAX -> ScalarOps.umax(old, data);
            case AND -> old & data;
            case OR -> old | data;
            case XOR -> old ^ data;
        };
    }

    private long floatSum(long old, long data) {
        return wide
                ? Double.doubleToLongBits(Double.longBitsToDouble(old) + Double.longBitsToDouble(data))
                : Float.floatToIntBits(Float.intBitsToFloat((int) old) + Float.intBitsToFloat((int) data));
    }

    private long floatExtreme(long old, long data) {
        double a = Arithmetic.real(type, old);
        double b = Arithmetic.real(type, data);
        boolean better = Double.isNaN(a) || Double.compare(b, a) < 0 == (kind == Atomic.MIN);
        return better && !Double.isNaN(b) ? data : old;
    }
}
