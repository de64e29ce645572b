package org.bromo.pipeline.ir;

/**
 * The kinds of atomic read-modify-write. On a float type, {@code ADD}, {@code MIN} and {@code MAX} are the
 * floating-point ones.
 */
public enum Atomic {
    EXCHANGE,
    COMPARE_EXCHANGE,
    ADD,
    MIN,
    MAX,
    UMIN,
    UMAX,
    AND,
    OR,
    XOR
}
