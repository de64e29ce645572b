package org.bromo.pipeline.lower;

import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.jspecify.annotations.Nullable;

/** Points into a variable that is kept as scalars. An index that is no constant becomes a chain of selects. */
final class RegisterPointer extends Pointer {
    private static final int[] NO_CHOICE = {0};

    /** The scalars of a whole variable. */
    static final class Registers {
        /** Empty for one that never changes. */
        final Variable[] variables;

        final Value[] fixed;

        /** For a fragment shader's input, what can interpolate it anew. */
        final Inputs.@Nullable Source source;

        /** The ID of a variable that could be in private memory instead, or 0. */
        final int movable;

        Registers(Variable[] variables, Value[] fixed, Inputs.@Nullable Source source) {
            this(variables, fixed, source, 0);
        }

        Registers(Variable[] variables, Value[] fixed, Inputs.@Nullable Source source, int movable) {
            this.movable = movable;
            this.variables = variables;
            this.fixed = fixed;
            this.source = source;
        }
    }

    final Registers registers;

    /** It points to the scalar at {@code first + selector}, and the selector is one of the choices. */
    private final int first;

    private final Value selector;
    private final int[] choices;

    private RegisterPointer(Lowering l, DataType type, Registers registers, int first, Value selector, int[] choices) {
        super(l, type);
        this.registers = registers;
        this.first = first;
        this.selector = selector;
        this.choices = choices;
    }

    static RegisterPointer of(Lowering l, DataType type, Variable[] variables) {
        return of(l, type, variables, 0);
    }

    static RegisterPointer of(Lowering l, DataType type, Variable[] variables, int movable) {
        Registers registers = new Registers(variables, new Value[0], null, movable);
        return new RegisterPointer(l, type, registers, 0, l.b.i32(0), NO_CHOICE);
    }

    static RegisterPointer of(Lowering l, DataType type, Value[] fixed, Inputs.@Nullable Source source) {
        Registers registers = new Registers(new Variable[0], type.check(fixed), source);
        return new RegisterPointer(l, type, registers, 0, l.b.i32(0), NO_CHOICE);
    }

    static Variable[] variables(DataType type) {
        Type[] scalars = type.scalars();
        Variable[] variables = new Variable[scalars.length];
        for (int i = 0; i < variables.length; i++) {
            variables[i] = new Variable(scalars[i]);
        }
        return variables;
    }

    static void retire(Variable @Nullable [] variables) {
        for (int i = 0; variables != null && i < variables.length; i++) {
            variables[i].retire();
        }
    }

    /** The same place within other scalars for the whole variable. */
    RegisterPointer within(Value[] fixed) {
        return new RegisterPointer(l, type, new Registers(new Variable[0], fixed, null), first, selector, choices);
    }

    @Override
    Pointer member(int index) {
        return new RegisterPointer(
                l, type.part(index), registers, first + (int) type.firstScalar(index), selector, choices);
    }

    @Override
    Pointer element(Value index) {
        Value clamped = Numbers.atMost(b, index, type.length - 1);
        int stride = type.part(0).size();
        if (clamped.isConstant() || stride == 0) {
            return member(stride == 0 ? 0 : (int) clamped.immediate);
        }
        if (registers.movable != 0) {
            l.storage().selected.note(registers.movable, type.size(), clamped);
        }
        int[] more = new int[choices.length * type.length];
        l.spend(more.length);
        for (int i = 0; i < more.length; i++) {
            more[i] = choices[i / type.length] + i % type.length * stride;
        }
        return new RegisterPointer(l, type.part(0), registers, first, b.add(selector, b.mul(clamped, stride)), more);
    }

    @Override
    Value[] load(boolean isVolatile) {
        Value[] value = new Value[type.size()];
        int last = choices.length - 1;
        for (int i = 0; i < value.length; i++) {
            value[i] = read(first + choices[last] + i);
            for (int choice = last - 1; choice >= 0; choice--) {
                value[i] = b.select(isChosen(choice), read(first + choices[choice] + i), value[i]);
            }
        }
        l.spend((long) value.length * last);
        return value;
    }

    @Override
    void store(Value[] value) {
        if (registers.fixed.length > 0) {
            throw cannot("stored to");
        }
        for (int choice = 0; choice < choices.length; choice++) {
            for (int i = 0; i < value.length; i++) {
                Variable variable = registers.variables[first + choices[choice] + i];
                b.set(variable, choices.length == 1 ? value[i] : b.select(isChosen(choice), value[i], b.get(variable)));
            }
        }
        l.spend((long) value.length * choices.length);
    }

    private Value isChosen(int choice) {
        return b.eq(selector, b.i32(choices[choice]));
    }

    private Value read(int scalar) {
        return registers.fixed.length > 0 ? registers.fixed[scalar] : b.get(registers.variables[scalar]);
    }
}
