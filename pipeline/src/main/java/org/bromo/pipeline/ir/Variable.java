package org.bromo.pipeline.ir;

/** A scalar that the builder's user assigns freely, and the builder turns into SSA. It starts undefined. */
public final class Variable {
    public final Type type;

    public Variable(Type type) {
        this.type = type;
    }
}
