package org.bromo.pipeline.compressed;

import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.PlainCallee;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads ASTC texels in plain Java. In the IR one texel would take over a thousand operations, most of them for its
 * whole block. So each thread caches the blocks that it has unpacked, and finds them by their bits, which cannot go
 * stale.
 */
final class Astc implements PlainCallee {
    /** The inputs, which are a texel's number within its block and then the block's four words. */
    private static final List<Port> INPUTS = List.of(port(1), port(2), port(3), port(4), port(5));

    private static final List<Port> OUTPUTS = List.of(port(8), port(9));

    /** The logarithm of the cache's size, which holds a tile's worth of the smallest blocks in two levels. */
    private static final int CACHE_BITS = 9;

    private static final ThreadLocal<@Nullable AstcBlock[]> CACHE = new ThreadLocal<>() {
        @Override
        protected @Nullable AstcBlock[] initialValue() {
            return new AstcBlock[1 << CACHE_BITS];
        }
    };

    private final Format format;

    private Astc(Format format) {
        this.format = format;
    }

    /** The words of the texel in column x and row y of an image, given those of its block. */
    static Value[] texel(Builder b, Format format, Value[] block, Value x, Value y) {
        Value row = b.shl(b.urem(y, b.i32(format.blockHeight())), AstcBlock.ROW_SHIFT);
        Value texel = b.add(row, b.urem(x, b.i32(format.blockWidth())));
        List<Value> arguments = List.of(texel, block[0], block[1], block[2], block[3]);
        return b.call(new Astc(format), false, b.i64(0), b.i64(0), arguments).toArray(new Value[0]);
    }

    @Override
    public void run(RegisterFile registers, LiveLanes lanes, int wanted) {
        int ranges = lanes.ranges();
        for (int range = 0; range < ranges; range += 2) {
            run(registers, lanes.bounds[range], lanes.bounds[range + 1], wanted);
        }
    }

    private void run(RegisterFile registers, int first, int end, int wanted) {
        @Nullable AstcBlock[] cache = CACHE.get();
        int[] active = registers.ints(Port.ACTIVE);
        int[] texels = registers.ints(INPUTS.get(0));
        int[] word0 = registers.ints(INPUTS.get(1));
        int[] word1 = registers.ints(INPUTS.get(2));
        int[] word2 = registers.ints(INPUTS.get(3));
        int[] word3 = registers.ints(INPUTS.get(4));
        int[] lower = registers.ints(OUTPUTS.get(0));
        int[] upper = registers.ints(OUTPUTS.get(1));
        for (int lane = first; lane < end; lane++) {
            long texel = 0;
            if (active[lane] != 0) {
                long low = (long) word1[lane] << 32 | Integer.toUnsignedLong(word0[lane]);
                long high = (long) word3[lane] << 32 | Integer.toUnsignedLong(word2[lane]);
                texel = find(cache, low, high).texel(texels[lane]);
            }
            if ((wanted & 1) != 0) {
                lower[lane] = (int) texel;
            }
            if ((wanted & 2) != 0) {
                upper[lane] = (int) (texel >> 32);
            }
        }
    }

    private AstcBlock find(@Nullable AstcBlock[] cache, long low, long high) {
        int slot = (int) ((low * 0x9e3779b97f4a7c15L + high * 0xbf58476d1ce4e5b9L) >>> (Long.SIZE - CACHE_BITS));
        AstcBlock block = cache[slot];
        if (block == null) {
            block = new AstcBlock(format, low, high);
            cache[slot] = block;
        } else if (!block.is(format, low, high)) {
            block.unpack(format, low, high);
        }
        return block;
    }

    private static Port port(int number) {
        return Port.varying("word", Type.I32, number);
    }

    @Override
    public List<Port> inputs() {
        return INPUTS;
    }

    @Override
    public List<Port> outputs() {
        return OUTPUTS;
    }

    @Override
    public Space space() {
        return Space.CONSTANT;
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Astc that && format == that.format;
    }

    @Override
    public int hashCode() {
        return format.ordinal();
    }

    @Override
    public String toString() {
        return format.name();
    }
}
