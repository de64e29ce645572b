package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Lowers derivatives as differences within a quad (Vulkan, "Derivative Operations"). Each row and column of the quad
 * has its own difference, unless the shader asks for a coarse derivative.
 */
final class Derivatives {
    private Derivatives() {}

    static Value[] lower(Lowering l, Instruction instruction) {
        Builder b = l.b;
        DataType type = l.type(instruction.type).of(DataType.Kind.FLOAT);
        Value[] result = l.scalars(instruction.operand(0), type).clone();
        boolean coarse = instruction.opcode >= SpvOpDPdxCoarse;
        for (int i = 0; i < result.length; i++) {
            Value p = result[i];
            result[i] = switch (instruction.opcode) {
                case SpvOpDPdx, SpvOpDPdxFine, SpvOpDPdxCoarse -> alongX(b, p, coarse);
                case SpvOpDPdy, SpvOpDPdyFine, SpvOpDPdyCoarse -> alongY(b, p, coarse);
                default -> b.add(b.abs(alongX(b, p, coarse)), b.abs(alongY(b, p, coarse)));
            };
        }
        return Numbers.narrow(b, type, result);
    }

    private static Value alongX(Builder b, Value p, boolean coarse) {
        int lower = coarse ? 0 : 2;
        return b.sub(b.quadSwizzle(p, 1, 1, lower + 1, lower + 1), b.quadSwizzle(p, 0, 0, lower, lower));
    }

    private static Value alongY(Builder b, Value p, boolean coarse) {
        int right = coarse ? 0 : 1;
        return b.sub(b.quadSwizzle(p, 2, right + 2, 2, right + 2), b.quadSwizzle(p, 0, right, 0, right));
    }
}
