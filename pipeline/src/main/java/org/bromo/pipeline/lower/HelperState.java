package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;

/** Whether an invocation is discarded, or a helper. Outside fragment shaders it is neither, and all of this folds. */
final class HelperState {
    /** Set in lanes that only serve their quad: those without coverage, and those that were demoted. */
    final Variable helper = new Variable(Type.BOOL);

    final Variable discarded = new Variable(Type.BOOL);

    private final Builder b;
    private final boolean isFragment;

    HelperState(Builder b, Stage stage) {
        this.b = b;
        isFragment = stage == Stage.FRAGMENT;
        if (isFragment) {
            b.set(helper, b.eq(b.input(Ports.COVERAGE), b.i32(0)));
            b.set(discarded, b.bool(false));
        }
    }

    void discard(boolean goesOn) {
        if (!isFragment) {
            throw SpirvException.malformed("only a fragment shader can discard");
        }
        b.set(discarded, b.bool(true));
        if (goesOn) {
            b.set(helper, b.bool(true));
        }
    }

    Value isHelper() {
        return isFragment ? b.get(helper) : b.bool(false);
    }

    /** Begins code that changes memory, which helpers skip, and returns its condition. An {@code endIf} ends it. */
    Value beginEffect() {
        Value real = b.not(isHelper());
        b.beginIf(real);
        return real;
    }
}
