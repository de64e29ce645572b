package org.bromo.pipeline.ir;

/** The scalar types of the IR. Narrower numbers live in the 32-bit types, and a {@code BOOL} is 0 or -1. */
public enum Type {
    VOID,
    BOOL,
    I32,
    F32,
    I64,
    F64;

    public boolean isFloat() {
        return this == F32 || this == F64;
    }

    public boolean isWide() {
        return this == I64 || this == F64;
    }

    public int bytes() {
        return isWide() ? 8 : 4;
    }

    /** The integer type of the same width. */
    public Type integer() {
        return isWide() ? I64 : I32;
    }

    /** The floating-point type of the same width. */
    public Type floating() {
        return isWide() ? F64 : F32;
    }
}
