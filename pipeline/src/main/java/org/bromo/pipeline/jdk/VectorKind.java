package org.bromo.pipeline.jdk;

/** What a local of a fused loop holds. */
public enum VectorKind {
    INTS("jdk/incubator/vector/IntVector"),
    FLOATS("jdk/incubator/vector/FloatVector"),
    INT_MASK("jdk/incubator/vector/VectorMask"),
    FLOAT_MASK("jdk/incubator/vector/VectorMask");

    final String className;

    VectorKind(String className) {
        this.className = className;
    }

    boolean isFloat() {
        return this == FLOATS || this == FLOAT_MASK;
    }

    public VectorKind mask() {
        return isFloat() ? FLOAT_MASK : INT_MASK;
    }
}
