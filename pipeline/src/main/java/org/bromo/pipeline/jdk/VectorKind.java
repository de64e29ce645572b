package org.bromo.pipeline.jdk;

/** The kinds of value that a local of a vector loop can hold. Each has a field of its name in {@link VectorClasses}. */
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
