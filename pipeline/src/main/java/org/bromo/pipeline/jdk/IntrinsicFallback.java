package org.bromo.pipeline.jdk;

import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import jdk.internal.vm.vector.VectorSupport;
import org.jspecify.annotations.Nullable;

/**
 * Does an intrinsic's operation through the Vector API's public methods, until C2 has compiled the intrinsic's caller.
 * While a {@link FallbackCounter} counts the thread's fallbacks, any object of the right class will do as a result.
 */
@SuppressWarnings({"rawtypes", "unchecked", "ImmutableEnumChecker"})
public enum IntrinsicFallback
        implements
                VectorSupport.UnaryOperation, VectorSupport.BinaryOperation, VectorSupport.TernaryOperation,
                VectorSupport.VectorBroadcastIntOp, VectorSupport.VectorCompareOp, VectorSupport.VectorBlendOp,
                VectorSupport.VectorSelectFromOp, VectorSupport.VectorConvertOp, VectorSupport.FromBitsCoercedOperation,
                VectorSupport.VectorMaskOp, VectorSupport.SelectFromTwoVector, VectorSupport.LoadOperation,
                VectorSupport.StoreVectorOperation, VectorSupport.LoadVectorMaskedOperation,
                VectorSupport.StoreVectorMaskedOperation {
    ADD(VectorOperators.ADD),
    SUB(VectorOperators.SUB),
    MUL(VectorOperators.MUL),
    DIV(VectorOperators.DIV),
    NEG(VectorOperators.NEG),
    ABS(VectorOperators.ABS),
    FMA(VectorOperators.FMA),
    SQRT(VectorOperators.SQRT),
    MIN(VectorOperators.MIN),
    MAX(VectorOperators.MAX),
    UMIN(VectorOperators.UMIN),
    UMAX(VectorOperators.UMAX),
    AND(VectorOperators.AND),
    OR(VectorOperators.OR),
    XOR(VectorOperators.XOR),
    SHL(VectorOperators.LSHL),
    SHR(VectorOperators.LSHR),
    SAR(VectorOperators.ASHR),
    BIT_COUNT(VectorOperators.BIT_COUNT),
    LEADING_ZEROS(VectorOperators.LEADING_ZEROS_COUNT),
    REVERSE_BITS(VectorOperators.REVERSE),
    EQ(VectorOperators.EQ),
    NE(VectorOperators.NE),
    LT(VectorOperators.LT),
    LE(VectorOperators.LE),
    ULT(VectorOperators.ULT),
    ULE(VectorOperators.ULE),
    CONVERT(VectorOperators.F2I),
    BITCAST(VectorOperators.REINTERPRET_F2I),
    SHUFFLE(VectorOperators.ZOMO),
    /** This constant serves loads, stores, broadcasts, blends, and the reading of a mask's bits. */
    MOVE(VectorOperators.ZOMO);

    /** An object of each class of vector and mask that a warm-up has needed. */
    private static final Map<Class<?>, Object> STAND_INS = new ConcurrentHashMap<>();

    private static final Random COIN = new Random(0);

    private final VectorOperators.Operator operator;

    IntrinsicFallback(VectorOperators.Operator operator) {
        this.operator = operator;
    }

    private static Object standIn(Object species, boolean mask) {
        VectorSpecies shape = (VectorSpecies) species;
        Class<?> type = mask ? shape.maskType() : shape.vectorType();
        Object known = STAND_INS.get(type);
        if (known == null) {
            // Compiled code may read the stand-in's lanes, so it must be a real vector or mask.
            known = mask ? shape.maskAll(false) : shape.zero();
            STAND_INS.put(type, known);
        }
        return known;
    }

    @Override
    public VectorSupport.Vector apply(VectorSupport.Vector a, VectorSupport.VectorMask unused) {
        return FallbackCounter.countIfWarming() ? a : ((Vector) a).lanewise((VectorOperators.Unary) operator);
    }

    @Override
    public VectorSupport.VectorPayload apply(
            VectorSupport.VectorPayload a, VectorSupport.VectorPayload b, VectorSupport.VectorMask unused) {
        if (FallbackCounter.countIfWarming()) {
            return a;
        }
        if (a instanceof VectorMask mask) {
            VectorMask other = (VectorMask) b;
            return this == AND ? mask.and(other) : this == OR ? mask.or(other) : mask.xor(other);
        }
        return ((Vector) a).lanewise((VectorOperators.Binary) operator, (Vector) b);
    }

    @Override
    public VectorSupport.Vector apply(
            VectorSupport.Vector a, VectorSupport.Vector b, VectorSupport.Vector c, VectorSupport.VectorMask unused) {
        return FallbackCounter.countIfWarming()
                ? a
                : ((Vector) a).lanewise((VectorOperators.Ternary) operator, (Vector) b, (Vector) c);
    }

    @Override
    public VectorSupport.Vector apply(VectorSupport.Vector a, int count, VectorSupport.VectorMask unused) {
        return FallbackCounter.countIfWarming() ? a : ((Vector) a).lanewise((VectorOperators.Binary) operator, count);
    }

    @Override
    public VectorSupport.VectorMask apply(
            int condition, VectorSupport.Vector a, VectorSupport.Vector b, VectorSupport.VectorMask unused) {
        if (FallbackCounter.countIfWarming()) {
            return (VectorMask) standIn(((Vector) a).species(), true);
        }
        return ((Vector) a).compare((VectorOperators.Comparison) operator, (Vector) b);
    }

    @Override
    public VectorSupport.Vector apply(VectorSupport.Vector a, VectorSupport.Vector b, VectorSupport.VectorMask mask) {
        if (FallbackCounter.countIfWarming()) {
            return a;
        }
        return this == SHUFFLE
                ? ((Vector) a).selectFrom((Vector) b)
                : ((Vector) a).blend((Vector) b, (VectorMask) mask);
    }

    @Override
    public VectorSupport.Vector apply(VectorSupport.Vector lanes, VectorSupport.Vector a, VectorSupport.Vector b) {
        return FallbackCounter.countIfWarming() ? a : ((Vector) lanes).selectFrom((Vector) a, (Vector) b);
    }

    @Override
    public VectorSupport.VectorPayload apply(VectorSupport.VectorPayload from, VectorSupport.VectorSpecies to) {
        if (FallbackCounter.countIfWarming()) {
            return (VectorSupport.VectorPayload) standIn(to, from instanceof VectorMask);
        }
        if (from instanceof VectorMask mask) {
            return mask.cast((VectorSpecies) to);
        }
        if (this == CONVERT) {
            return ((Vector) from).castShape((VectorSpecies) to, 0);
        }
        return ((Vector) from).reinterpretShape((VectorSpecies) to, 0);
    }

    @Override
    public VectorSupport.VectorPayload fromBits(long bits, VectorSupport.VectorSpecies species) {
        if (FallbackCounter.countIfWarming()) {
            return (Vector) standIn(species, false);
        }
        VectorSpecies exact = (VectorSpecies) species;
        if (exact.elementSize() == Long.SIZE) {
            return exact.elementType() == long.class
                    ? LongVector.broadcast(exact, bits)
                    : DoubleVector.broadcast(exact, Double.longBitsToDouble(bits));
        }
        return exact.elementType() == int.class
                ? IntVector.broadcast(exact, (int) bits)
                : FloatVector.broadcast(exact, Float.intBitsToFloat((int) bits));
    }

    @Override
    public long apply(VectorSupport.VectorMask mask) {
        // A random answer of all lanes or none takes the caller through both sides of its branches.
        return FallbackCounter.countIfWarming() ? COIN.nextInt(2) * 0xffL : ((VectorMask) mask).toLong();
    }

    /** Loads a vector. Without an array, the index is an address. */
    @Override
    public VectorSupport.VectorPayload load(@Nullable Object array, long index, VectorSupport.VectorSpecies species) {
        if (FallbackCounter.countIfWarming()) {
            return (Vector) standIn(species, false);
        }
        if (array == null) {
            int[] words = new int[((VectorSpecies) species).length()];
            Native.read(index, words, 0, words.length);
            VectorSpecies wanted = (VectorSpecies) species;
            return IntVector.fromArray(wanted.withLanes(int.class), words, 0).reinterpretShape(wanted, 0);
        }
        if (array instanceof float[] floats && ((VectorSpecies) species).elementType() == int.class) {
            return FloatVector.fromArray(((VectorSpecies) species).withLanes(float.class), floats, (int) index)
                    .reinterpretAsInts();
        }
        return ((VectorSpecies) species).fromArray(array, (int) index);
    }

    @Override
    public void store(@Nullable Object array, long index, VectorSupport.VectorPayload vector) {
        if (FallbackCounter.countIfWarming()) {
            return;
        }
        if (array == null) {
            int[] words = ((IntVector) vector).toArray();
            Native.write(words, 0, index, words.length);
        } else if (array instanceof int[] ints) {
            ((IntVector) vector).intoArray(ints, (int) index);
        } else if (array instanceof long[] longs) {
            ((LongVector) vector).intoArray(longs, (int) index);
        } else if (array instanceof double[] doubles) {
            ((DoubleVector) vector).intoArray(doubles, (int) index);
        } else {
            ((Vector) vector).reinterpretAsFloats().intoArray((float[]) array, (int) index);
        }
    }

    /** Loads under a mask. Bromo's masked accesses are always of ints at an address. */
    @Override
    public VectorSupport.Vector load(
            @Nullable Object none, long address, VectorSupport.VectorSpecies species, VectorSupport.VectorMask mask) {
        if (FallbackCounter.countIfWarming()) {
            return (Vector) standIn(species, false);
        }
        int[] words = new int[((VectorMask) mask).length()];
        for (int lane = 0; lane < words.length; lane++) {
            words[lane] = ((VectorMask) mask).laneIsSet(lane) ? Native.getInt(address + 4L * lane) : 0;
        }
        return IntVector.fromArray((VectorSpecies) species, words, 0);
    }

    @Override
    public void store(@Nullable Object none, long address, VectorSupport.Vector vector, VectorSupport.VectorMask mask) {
        for (long rest = FallbackCounter.countIfWarming() ? 0 : ((VectorMask) mask).toLong();
                rest != 0;
                rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            Native.putInt(address + 4L * lane, ((IntVector) vector).lane(lane));
        }
    }
}
