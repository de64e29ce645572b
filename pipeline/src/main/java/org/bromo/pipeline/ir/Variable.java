package org.bromo.pipeline.ir;

/** A scalar that the builder's user assigns freely, and the builder turns into SSA. It starts undefined. */
public final class Variable {
    public final Type type;

    boolean retired;

    public Variable(Type type) {
        this.type = type;
    }

    /** Promises that nothing reads it again, not even a loop's next iteration, so that branches need not merge it. */
    public void retire() {
        retired = true;
    }
}
