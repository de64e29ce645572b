package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Rounds each 32-bit float result that is decorated {@code RelaxedPrecision} to a half float, as a mobile GPU may
 * (SPIR-V, "Relaxed Precision"). It is the one observer that changes a shader's values.
 */
public record RelaxedPrecision(Lowering l) implements LoweringObserver {
    @Override
    public void after(Instruction instruction) {
        // A variable is decorated for its contents, and the loads from it are decorated too.
        if (!l.decorations.isRelaxed(instruction.result) || instruction.opcode == SpvOpUndef) {
            return;
        }
        DataType type = l.type(instruction.type);
        if (type.component().kind == Kind.FLOAT && type.width() == 32) {
            Value[] rounded = l.scalars(instruction.result).clone();
            for (int i = 0; i < rounded.length; i++) {
                rounded[i] = l.b.fromHalf(l.b.toHalf(rounded[i]));
            }
            l.define(instruction.result, rounded);
        }
    }
}
