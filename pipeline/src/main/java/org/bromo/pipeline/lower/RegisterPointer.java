package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.jspecify.annotations.Nullable;

/** A pointer into a variable that is kept as scalars. An index that is not a constant becomes a chain of selects. */
public final class RegisterPointer extends Pointer {
    private static final int[] NO_CHOICE = {0};

    /** A fragment shader's input variable, which can be interpolated at any position. */
    public interface Interpolant {
        /** Replaces those of the variable's scalars that are interpolated with their values at a position. */
        void interpolate(Value[] scalars, Interpolation position);
    }

    /** The scalars of a whole variable. Either {@code variables} or {@code fixed} is empty. */
    private static final class Registers {
        final Variable[] variables;

        /** The values of a variable that never changes. */
        final Value[] fixed;

        final @Nullable Interpolant interpolant;

        /** The variable's ID if it could be in private memory instead, and else 0. */
        final int movable;

        Registers(Variable[] variables, int movable) {
            this.variables = variables;
            this.movable = movable;
            fixed = new Value[0];
            interpolant = null;
        }

        Registers(Value[] fixed, @Nullable Interpolant interpolant) {
            this.fixed = fixed;
            this.interpolant = interpolant;
            variables = new Variable[0];
            movable = 0;
        }
    }

    private final Registers registers;

    /**
     * The pointer names the scalar at {@code first + selector}, and the selector's value is one of the {@code choices}.
     */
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

    public static RegisterPointer of(Lowering l, DataType type, Variable[] variables) {
        return of(l, type, variables, 0);
    }

    static RegisterPointer of(Lowering l, DataType type, Variable[] variables, int movable) {
        Registers registers = new Registers(variables, movable);
        return new RegisterPointer(l, type, registers, 0, l.b.i32(0), NO_CHOICE);
    }

    /** Points to a variable that never changes. */
    public static RegisterPointer fixed(Lowering l, DataType type, Value[] fixed) {
        return fixed(l, type, fixed, null);
    }

    public static RegisterPointer fixed(Lowering l, DataType type, Value[] fixed, @Nullable Interpolant interpolant) {
        Registers registers = new Registers(type.check(fixed), interpolant);
        return new RegisterPointer(l, type, registers, 0, l.b.i32(0), NO_CHOICE);
    }

    public static Variable[] variables(DataType type) {
        Type[] scalars = type.scalars();
        Variable[] variables = new Variable[scalars.length];
        for (int i = 0; i < variables.length; i++) {
            variables[i] = new Variable(scalars[i]);
        }
        return variables;
    }

    public static void retire(Variable @Nullable [] variables) {
        for (int i = 0; variables != null && i < variables.length; i++) {
            variables[i].retire();
        }
    }

    @Override
    Value[] interpolate(Interpolation position) {
        if (registers.interpolant == null) {
            return super.interpolate(position);
        }
        Value[] whole = registers.fixed.clone();
        registers.interpolant.interpolate(whole, position);
        return new RegisterPointer(l, type, new Registers(whole, null), first, selector, choices).load();
    }

    @Override
    public Pointer member(int index) {
        return new RegisterPointer(
                l, type.part(index), registers, first + (int) type.firstScalar(index), selector, choices);
    }

    @Override
    public Pointer element(Value index) {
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
    public Value[] load(boolean isVolatile) {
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
    public void store(Value[] value) {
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
