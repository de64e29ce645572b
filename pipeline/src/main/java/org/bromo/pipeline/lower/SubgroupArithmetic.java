package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.maths.Common;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers reductions and scans over a subgroup to a logarithmic number of shuffles (Vulkan, "Arithmetic Group
 * Operations"). The order in which floats are combined depends only on the subgroup's size, and every lane of a
 * reduction gets the same bits.
 */
final class SubgroupArithmetic {
    private final Lowering l;
    private final Builder b;
    private final int opcode;
    private final DataType type;

    private SubgroupArithmetic(Lowering l, int opcode, DataType type) {
        this.l = l;
        this.b = l.b;
        this.opcode = opcode;
        this.type = type;
    }

    static Value[] lower(Lowering l, Instruction instruction) {
        DataType type = l.type(instruction.type).of(kind(instruction.opcode));
        SubgroupArithmetic arithmetic = new SubgroupArithmetic(l, instruction.opcode, type);
        Value[] result = l.scalars(instruction.operand(2), type).clone();
        for (int i = 0; i < result.length; i++) {
            Value own = l.b.select(l.b.mask(), result[i], arithmetic.identity());
            result[i] = switch (instruction.groupOperation()) {
                case SpvGroupOperationReduce -> arithmetic.reduce(own, l.subgroupSize);
                case SpvGroupOperationClusteredReduce -> arithmetic.reduce(own, l.constant(instruction.clusterSize()));
                case SpvGroupOperationInclusiveScan -> arithmetic.scan(own);
                case SpvGroupOperationExclusiveScan -> arithmetic.scan(arithmetic.fromBelow(own, 1));
                default -> throw SpirvException.unsupported("group operation " + instruction.groupOperation());
            };
        }
        return result;
    }

    private static Kind kind(int opcode) {
        return switch (opcode) {
            case SpvOpGroupNonUniformFAdd,
                    SpvOpGroupNonUniformFMul,
                    SpvOpGroupNonUniformFMin,
                    SpvOpGroupNonUniformFMax -> Kind.FLOAT;
            default -> opcode >= SpvOpGroupNonUniformLogicalAnd ? Kind.BOOL : Kind.INTEGER;
        };
    }

    private Value reduce(Value own, long cluster) {
        Value value = own;
        for (int distance = 1; distance < Math.min(cluster, l.subgroupSize); distance *= 2) {
            value = combine(value, b.shuffle(value, b.xor(Subgroups.lane(l), b.i32(distance)), l.subgroupSize));
        }
        return value;
    }

    private Value scan(Value own) {
        Value value = own;
        for (int distance = 1; distance < l.subgroupSize; distance *= 2) {
            value = combine(fromBelow(value, distance), value);
        }
        return value;
    }

    private Value fromBelow(Value value, int distance) {
        Value source = b.add(Subgroups.lane(l), -distance);
        return b.select(b.lt(source, b.i32(0)), identity(), b.shuffle(value, source, l.subgroupSize));
    }

    private Value identity() {
        Type scalar = type.scalar();
        long ones = -1L >>> (64 - type.width());
        return switch (opcode) {
            case SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul -> b.number(scalar, 1);
            case SpvOpGroupNonUniformFMin -> b.number(scalar, Double.POSITIVE_INFINITY);
            case SpvOpGroupNonUniformFMax -> b.number(scalar, Double.NEGATIVE_INFINITY);
            case SpvOpGroupNonUniformSMin -> b.constant(scalar, ones >>> 1);
            case SpvOpGroupNonUniformSMax -> b.constant(scalar, (ones >>> 1) + 1);
            case SpvOpGroupNonUniformUMin, SpvOpGroupNonUniformBitwiseAnd, SpvOpGroupNonUniformLogicalAnd ->
                b.constant(scalar, ones);
            default -> b.constant(scalar, 0);
        };
    }

    private Value combine(Value x, Value y) {
        return switch (opcode) {
            case SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformFAdd -> Numbers.narrow(b, type, b.add(x, y));
            case SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul -> Numbers.narrow(b, type, b.mul(x, y));
            case SpvOpGroupNonUniformSMin -> Numbers.narrow(b, type, b.min(signed(x), signed(y)));
            case SpvOpGroupNonUniformSMax -> Numbers.narrow(b, type, b.max(signed(x), signed(y)));
            case SpvOpGroupNonUniformUMin -> b.umin(x, y);
            case SpvOpGroupNonUniformUMax -> b.umax(x, y);
            case SpvOpGroupNonUniformFMin -> Common.min(b, x, y);
            case SpvOpGroupNonUniformFMax -> Common.max(b, x, y);
            case SpvOpGroupNonUniformBitwiseAnd, SpvOpGroupNonUniformLogicalAnd -> b.and(x, y);
            case SpvOpGroupNonUniformBitwiseOr, SpvOpGroupNonUniformLogicalOr -> b.or(x, y);
            default -> b.xor(x, y);
        };
    }

    private Value signed(Value value) {
        return Numbers.signed(b, type.width(), value);
    }
}
