package org.bromo.pipeline.ir;

/**
 * The IR's operations. None traps, and each has one result for every input: see {@link Arithmetic}. An operation
 * without a sign in its name takes integers as signed.
 */
public enum Op {
    CONSTANT(Kind.LEAF, 0),
    /** A value that the program never set. It reads as zero. */
    UNDEFINED(Kind.LEAF, 0),
    INPUT(Kind.LEAF, 0),
    /** The lane's index in the batch. */
    LANE(Kind.LEAF, 0),
    /**
     * A value at a loop's head. It is the first operand on entry, and afterwards the second operand from the iteration
     * before.
     */
    PHI(Kind.LEAF, 2),

    ADD(Kind.COMMUTATIVE, 2),
    SUB(Kind.ARITHMETIC, 2),
    MUL(Kind.COMMUTATIVE, 2),
    DIV(Kind.ARITHMETIC, 2),
    UDIV(Kind.ARITHMETIC, 2),
    REM(Kind.ARITHMETIC, 2),
    UREM(Kind.ARITHMETIC, 2),
    NEG(Kind.ARITHMETIC, 1),
    ABS(Kind.ARITHMETIC, 1),
    FMA(Kind.ARITHMETIC, 3),
    SQRT(Kind.ARITHMETIC, 1),
    MIN(Kind.COMMUTATIVE, 2),
    MAX(Kind.COMMUTATIVE, 2),
    UMIN(Kind.COMMUTATIVE, 2),
    UMAX(Kind.COMMUTATIVE, 2),
    AND(Kind.COMMUTATIVE, 2),
    OR(Kind.COMMUTATIVE, 2),
    XOR(Kind.COMMUTATIVE, 2),
    SHL(Kind.ARITHMETIC, 2),
    SHR(Kind.ARITHMETIC, 2),
    SAR(Kind.ARITHMETIC, 2),
    BIT_COUNT(Kind.ARITHMETIC, 1),
    LEADING_ZEROS(Kind.ARITHMETIC, 1),
    REVERSE_BITS(Kind.ARITHMETIC, 1),
    EQ(Kind.COMMUTATIVE, 2),
    NE(Kind.COMMUTATIVE, 2),
    LT(Kind.ARITHMETIC, 2),
    LE(Kind.ARITHMETIC, 2),
    ULT(Kind.ARITHMETIC, 2),
    ULE(Kind.ARITHMETIC, 2),
    SELECT(Kind.ARITHMETIC, 3),
    CONVERT(Kind.ARITHMETIC, 1),
    UCONVERT(Kind.ARITHMETIC, 1),
    BITCAST(Kind.ARITHMETIC, 1),
    /** Gives a NaN that arithmetic made the one standard bit pattern. */
    CANONICAL(Kind.ARITHMETIC, 1),
    TO_HALF(Kind.ARITHMETIC, 1),
    FROM_HALF(Kind.ARITHMETIC, 1),
    /** Puts its operand in a varying slot. Only the emitter's scheduler makes these. */
    COPY(Kind.ARITHMETIC, 1),

    /** Lane {@code i} of each quad reads the lane in bits {@code 2i} and {@code 2i + 1} of the immediate. */
    QUAD_SWIZZLE(Kind.CROSS_LANE, 1),
    /**
     * Each lane reads the first operand in the lane of its subgroup that the second names. The immediate is the
     * subgroup's size.
     */
    SHUFFLE(Kind.CROSS_LANE, 2),
    /** Collects one bit for each lane of the subgroup. The immediate is the subgroup's size. */
    BALLOT(Kind.CROSS_LANE, 1),
    /** Takes a mask and a value, and gives as a uniform the value in the batch's first lane that is in the mask. */
    FIRST(Kind.CROSS_LANE, 2),

    /**
     * Reads memory. The operands are base, limit, offset, displacement and mask, and the immediate is the width in
     * bytes.
     */
    LOAD(Kind.MEMORY, 5),
    /** A {@link #LOAD} that is never merged, moved or removed. */
    LOAD_VOLATILE(Kind.MEMORY, 5),
    /**
     * Reads one of 256 constant floats, chosen by a byte of the operand. The immediate is the table's address plus the
     * byte's number.
     */
    LOOK_UP(Kind.MEMORY, 1),
    /** Writes memory. The value follows the operands of a {@link #LOAD}. */
    STORE(Kind.MEMORY, 6),
    /**
     * Changes memory atomically. A comparand follows the operands of a {@link #STORE}, and the immediate is the ordinal
     * of an {@link Atomic}.
     */
    ATOMIC(Kind.MEMORY, 7),
    /** A barrier, across which no access moves. The immediate has the bits {@link #FENCE} and {@link #WORKGROUP}. */
    BARRIER(Kind.MEMORY, 0),
    /**
     * Calls a {@link Callee} with a mask, two keys and one argument for each input. The immediate is 1 if the call is
     * volatile.
     */
    CALL(Kind.MEMORY, -1),
    /** The result of a call whose index is the immediate. */
    RESULT(Kind.MEMORY, 1),
    OUTPUT(Kind.MEMORY, 1);

    /** The operand positions of loads, stores and atomics. */
    public static final int BASE = 0;

    public static final int LIMIT = 1;
    public static final int OFFSET = 2;
    public static final int DISPLACEMENT = 3;
    public static final int MASK = 4;
    public static final int DATA = 5;
    public static final int COMPARAND = 6;

    /** The position of a call's first argument. */
    public static final int ARGUMENTS = 3;

    /** The barrier also orders accesses as other threads see them. */
    public static final int FENCE = 1;

    /** The lanes of a workgroup wait at the barrier for one another, which in lockstep costs nothing. */
    public static final int WORKGROUP = 2;

    private enum Kind {
        LEAF,
        ARITHMETIC,
        COMMUTATIVE,
        CROSS_LANE,
        MEMORY
    }

    private final Kind kind;
    private final int arity;

    Op(Kind kind, int arity) {
        this.kind = kind;
        this.arity = arity;
    }

    /** The number of operands, or -1 if it varies. */
    public int arity() {
        return arity;
    }

    /** Whether a lane's result follows from that lane's operands alone. */
    public boolean isArithmetic() {
        return kind == Kind.ARITHMETIC || kind == Kind.COMMUTATIVE;
    }

    public boolean isCommutative() {
        return kind == Kind.COMMUTATIVE;
    }

    public boolean isCrossLane() {
        return kind == Kind.CROSS_LANE;
    }

    public boolean isComparison() {
        return ordinal() >= EQ.ordinal() && ordinal() <= ULE.ordinal();
    }

    /** Whether the operands begin with base, limit, offset, displacement and mask. */
    public boolean isAccess() {
        return this == LOAD || this == LOAD_VOLATILE || this == STORE || this == ATOMIC;
    }
}
