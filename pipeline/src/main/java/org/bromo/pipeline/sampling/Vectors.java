package org.bromo.pipeline.sampling;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;

/** Carries several values through control flow. */
final class Vectors {
    private Vectors() {}

    static Variable[] variables(Builder b, Value[] first) {
        Variable[] variables = new Variable[first.length];
        for (int i = 0; i < first.length; i++) {
            variables[i] = b.variable(first[i]);
        }
        return variables;
    }

    static void set(Builder b, Variable[] variables, Value[] values) {
        for (int i = 0; i < variables.length; i++) {
            b.set(variables[i], values[i]);
        }
    }

    static Value[] get(Builder b, Variable[] variables) {
        Value[] values = new Value[variables.length];
        for (int i = 0; i < variables.length; i++) {
            values[i] = b.get(variables[i]);
        }
        return values;
    }
}
