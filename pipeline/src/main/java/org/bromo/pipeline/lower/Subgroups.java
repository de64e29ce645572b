package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * Lowers one subgroup operation to shuffles and ballots (Vulkan, "Group Operations"). A lane that is not active gives
 * zero, or the operation's identity.
 */
public final class Subgroups {
    private final Lowering l;
    private final Builder b;
    private final Instruction instruction;
    private final int size;

    /** The word of the first operand that is not the scope. The older KHR instructions have no scope. */
    public final int first;

    public Subgroups(Lowering l, Instruction instruction) {
        this.l = l;
        this.b = l.b;
        this.instruction = instruction;
        this.size = l.subgroupSize;
        boolean scoped = instruction.opcode <= SpvOpGroupNonUniformQuadSwap
                || instruction.opcode == SpvOpGroupNonUniformRotateKHR;
        this.first = scoped ? 4 : 3;
    }

    /** Returns the lane's index in its subgroup. */
    public static Value lane(Lowering l) {
        return l.b.and(l.b.lane(), l.subgroupSize - 1);
    }

    /** Returns the narrowest type with a bit for each lane of a subgroup. */
    private static Type bitsType(Lowering l) {
        return l.subgroupSize > Integer.SIZE ? Type.I64 : Type.I32;
    }

    /** Returns one of the built-in subgroup masks. */
    public static Value laneMask(Lowering l, int builtIn) {
        Builder b = l.b;
        Value own = b.shl(b.constant(bitsType(l), 1), lane(l));
        Value below = b.add(own, -1);
        return switch (builtIn) {
            case SpvBuiltInSubgroupEqMask -> own;
            case SpvBuiltInSubgroupLtMask -> below;
            case SpvBuiltInSubgroupLeMask -> b.or(below, own);
            case SpvBuiltInSubgroupGeMask -> b.xor(below, all(l));
            default -> b.xor(b.or(below, own), all(l));
        };
    }

    private static Value all(Lowering l) {
        return l.b.constant(bitsType(l), -1L >>> (64 - l.subgroupSize));
    }

    public static Value[] words(Builder b, Value ballot) {
        Value high = ballot.type.isWide() ? Numbers.high(b, ballot) : b.i32(0);
        return new Value[] {Numbers.low(b, ballot), high, b.i32(0), b.i32(0)};
    }

    Value[] lower() {
        int opcode = instruction.opcode;
        if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor) {
            return SubgroupArithmetic.lower(l, instruction);
        }
        if (opcode == SpvOpGroupNonUniformBallot || opcode == SpvOpSubgroupBallotKHR) {
            return words(b, b.ballot(predicate(), size));
        }
        Value source = source();
        return source != null ? shuffle(source) : new Value[] {scalar(opcode)};
    }

    /** Returns the lane from which the operation takes its value, or null if it is no kind of shuffle. */
    public @Nullable Value source() {
        return switch (instruction.opcode) {
            case SpvOpGroupNonUniformBroadcastFirst, SpvOpSubgroupFirstInvocationKHR -> firstActive();
            case SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformShuffle, SpvOpSubgroupReadInvocationKHR -> second();
            case SpvOpGroupNonUniformShuffleXor -> b.xor(lane(l), second());
            case SpvOpGroupNonUniformShuffleUp -> b.sub(lane(l), second());
            case SpvOpGroupNonUniformShuffleDown -> b.add(lane(l), second());
            case SpvOpGroupNonUniformRotateKHR -> {
                int cluster = instruction.length > 6 ? (int) l.constant(instruction.clusterSize()) : size;
                yield inCluster(b.add(lane(l), second()), cluster);
            }
            case SpvOpGroupNonUniformQuadBroadcast -> inCluster(second(), 4);
            case SpvOpGroupNonUniformQuadSwap -> b.xor(lane(l), b.add(second(), 1));
            default -> null;
        };
    }

    private Value scalar(int opcode) {
        Value none = b.constant(bitsType(l), 0);
        return switch (opcode) {
            case SpvOpGroupNonUniformElect -> b.eq(lane(l), firstActive());
            case SpvOpGroupNonUniformAll, SpvOpSubgroupAllKHR -> b.eq(b.ballot(b.not(predicate()), size), none);
            case SpvOpGroupNonUniformAny, SpvOpSubgroupAnyKHR -> b.ne(b.ballot(predicate(), size), none);
            case SpvOpGroupNonUniformAllEqual, SpvOpSubgroupAllEqualKHR -> b.eq(b.ballot(differs(), size), none);
            case SpvOpGroupNonUniformQuadAllKHR -> b.not(anyInQuad(b.not(predicate())));
            case SpvOpGroupNonUniformQuadAnyKHR -> anyInQuad(predicate());
            case SpvOpGroupNonUniformInverseBallot -> bit(lane(l));
            case SpvOpGroupNonUniformBallotBitExtract -> b.and(bit(second()), b.ult(second(), b.i32(size)));
            case SpvOpGroupNonUniformBallotFindLSB -> integer(lowest(b.convertUnsigned(Type.I64, ballot(first))));
            case SpvOpGroupNonUniformBallotFindMSB -> integer(highest(ballot(first)));
            default -> integer(b.bitCount(b.and(ballot(5), counted())));
        };
    }

    private Value anyInQuad(Value condition) {
        Value quad = b.and(b.shr(b.ballot(condition, size), b.and(lane(l), -4)), 15);
        return b.ne(quad, b.constant(quad.type, 0));
    }

    private Value counted() {
        return switch (instruction.groupOperation()) {
            case SpvGroupOperationInclusiveScan -> laneMask(l, SpvBuiltInSubgroupLeMask);
            case SpvGroupOperationExclusiveScan -> laneMask(l, SpvBuiltInSubgroupLtMask);
            default -> all(l);
        };
    }

    private Value integer(Value count) {
        DataType type = l.type(instruction.type).require(Kind.INTEGER);
        return Numbers.narrow(b, type, b.convert(type.scalar(), count));
    }

    private Value predicate() {
        return l.scalar(instruction.word(first), Kind.BOOL);
    }

    private Value second() {
        return l.unsigned(instruction.word(first + 1));
    }

    /** Returns the ballot in an operand, without the bits beyond the subgroup's size. */
    private Value ballot(int word) {
        Value[] words = l.components(instruction.word(word), Kind.INTEGER, 4);
        return b.and(size > Integer.SIZE ? Numbers.join(b, words[0], words[1]) : words[0], all(l));
    }

    private Value bit(Value index) {
        return b.ne(b.and(b.shr(ballot(first), index), 1), b.constant(bitsType(l), 0));
    }

    private Value lowest(Value bits) {
        return b.bitCount(b.add(b.and(bits, b.neg(bits)), -1));
    }

    private Value highest(Value bits) {
        return b.sub(b.constant(bits.type, 8L * bits.type.bytes() - 1), b.leadingZeros(bits));
    }

    private Value firstActive() {
        return b.convert(Type.I32, lowest(b.ballot(b.bool(true), size)));
    }

    private Value inCluster(Value index, int cluster) {
        return b.or(b.and(lane(l), -cluster), b.and(index, cluster - 1));
    }

    private Value differs() {
        Value[] own = l.scalars(instruction.word(first));
        Value[] leader = shuffle(firstActive());
        Value differs = b.bool(false);
        for (int i = 0; i < own.length; i++) {
            differs = b.or(differs, b.ne(own[i], leader[i]));
        }
        return differs;
    }

    private Value[] shuffle(Value source) {
        if (l.typeOf(instruction.word(first)).holdsHostAddress) {
            throw SpirvException.malformed("only numbers and Booleans can move between invocations");
        }
        Value[] result = l.scalars(instruction.word(first)).clone();
        for (int i = 0; i < result.length; i++) {
            result[i] = b.shuffle(b.select(b.mask(), result[i], b.constant(result[i].type, 0)), source, size);
        }
        return result;
    }
}
