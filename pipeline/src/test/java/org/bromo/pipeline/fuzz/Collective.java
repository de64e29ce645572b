package org.bromo.pipeline.fuzz;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** The operations in which a lane sees other lanes' integers. A lane that is not there gives zero. */
enum Collective {
    SHUFFLE("shuffled(A, uint(B))", (p, source) -> p.value(source & (p.size - 1))) {
        @Override
        Value build(Builder b, Value value, Value source, int size) {
            return b.shuffle(present(b, value), source, size);
        }
    },
    QUAD_SWAP("swapped(A)", (p, source) -> p.value(p.own ^ 1)) {
        @Override
        Value build(Builder b, Value value, Value source, int size) {
            return b.quadSwizzle(present(b, value), 1, 0, 3, 2);
        }
    },
    BALLOT("folded(subgroupBallot((A & 1) != 0))", (p, source) -> {
        long bits = p.lanes().mapToLong(i -> (p.value(i) & 1) << i).sum();
        return bits + 3 * (bits >>> 32);
    }) {
        @Override
        Value build(Builder b, Value value, Value source, int size) {
            Value bits = b.convertUnsigned(Type.I64, b.ballot(b.ne(b.and(value, 1), b.i32(0)), size));
            return b.convert(Type.I32, b.add(bits, b.mul(b.shr(bits, 32), 3)));
        }
    },
    SUM("subgroupAdd(A)", (p, source) -> p.all().sum()) {
        @Override
        Value build(Builder b, Value value, Value source, int size) {
            Value sum = present(b, value);
            for (int distance = 1; distance < size; distance *= 2) {
                sum = b.add(sum, b.shuffle(sum, b.xor(b.lane(), b.i32(distance)), size));
            }
            return sum;
        }
    },
    MINIMUM("subgroupMin(A)", (p, source) -> p.all().min().orElseThrow()),
    PREFIX(
            "subgroupExclusiveAdd(A)",
            (p, source) -> p.lanes().filter(i -> i < p.own).mapToLong(p::value).sum()),
    CLUSTER(
            "subgroupClusteredXor(A, 4u)",
            (p, source) -> p.lanes()
                    .filter(i -> i / 4 == p.own / 4)
                    .mapToLong(p::value)
                    .reduce(0, (a, b) -> a ^ b)),
    FIRST("subgroupBroadcastFirst(A)", (p, source) -> p.all().findFirst().orElseThrow()),
    ELECT("int(subgroupElect())", (p, source) -> p.lanes().findFirst().orElseThrow() == p.own ? 1 : 0),
    ALL_EQUAL(
            "int(subgroupAllEqual(A & 8))",
            (p, source) -> 2 - p.all().map(v -> v & 8).distinct().count()),
    /** Across the workgroup, through shared memory and barriers. */
    EXCHANGE("exchanged(A, uint(B))", (p, source) -> p.value(Integer.remainderUnsigned(source, p.size)));

    /** Those before this one can be built in the IR too. */
    static final int IN_IR = MINIMUM.ordinal();

    /** The lanes that take part, as one of them sees them. */
    record Peers(long[] values, boolean[] here, int first, int size, int own) {
        IntStream lanes() {
            return IntStream.range(0, size).filter(i -> here[first + i]);
        }

        long value(int i) {
            return here[first + i] ? values[first + i] : 0;
        }

        LongStream all() {
            return lanes().mapToLong(this::value);
        }
    }

    interface Meaning {
        long of(Peers peers, int source);
    }

    final String glsl;
    final Meaning meaning;

    Collective(String glsl, Meaning meaning) {
        this.glsl = glsl;
        this.meaning = meaning;
    }

    Value build(Builder b, Value value, Value source, int size) {
        throw new IllegalArgumentException(this + " is only for GLSL");
    }

    private static Value present(Builder b, Value value) {
        return b.select(b.mask(), value, b.i32(0));
    }
}
