package org.bromo.device.sparse;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * A partially resident image. A block's rows are shorter than a page, so memory cannot be mapped over them. The image
 * instead keeps plain rows of its own, as a write-through cache of the memory. A bind loads a block, and one that has
 * changed is stored, and loaded wherever else that memory is bound.
 */
final class CopiedRange extends SparseRange {
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final BlockGrid grid;

    /** The blocks that may have changed since the last barrier. */
    final BitSet touched = new BitSet();

    /** The blocks of all the device's images, by the address of the memory that they are bound to. */
    private final Map<Long, Set<Block>> tenants;

    /**
     * A hash of each bound block's texels when they were last loaded or stored. A comparison with the memory would not
     * do, because another resource may have taken that over.
     */
    private final long[] hashes;

    record Block(CopiedRange range, int number) {}

    private enum Move {
        LOAD,
        STORE,
        ERASE
    }

    CopiedRange(BlockGrid grid, Map<Long, Set<Block>> tenants) {
        super(grid.imageBytes(), grid.blocks(), Integer.numberOfTrailingZeros(grid.texelBytes()));
        this.grid = grid;
        this.tenants = tenants;
        hashes = new long[grid.blocks()];
    }

    @Override
    void bind(int first, int count, @Nullable DeviceMemory memory, long home) {
        for (int block = first; block < first + count; block++) {
            boolean wasBound = leave(block);
            memories[block] = memory;
            if (memory != null) {
                homes[block] = home + (long) (block - first) * SparseBlock.BYTES;
                tenants.computeIfAbsent(homes[block], _ -> new HashSet<>()).add(new Block(this, block));
                load(block);
            } else if (wasBound) {
                move(block, Move.ERASE);
            }
        }
    }

    private boolean leave(int block) {
        Set<Block> all = tenants.get(homes[block]);
        if (all != null && all.remove(new Block(this, block)) && all.isEmpty()) {
            tenants.remove(homes[block]);
        }
        homes[block] = 0;
        return all != null;
    }

    BitSet blocksOf(Surface surface) {
        BitSet blocks = new BitSet();
        grid.addTouched(surface.address() - reservation.address(), surface, blocks);
        return blocks;
    }

    /**
     * Loads those of the blocks whose memory another resource has overwritten. A write of the block's old texels would
     * otherwise look like no change. Blocks that are touched already may hold newer texels than their memory.
     */
    void refresh(BitSet blocks) {
        BitSet clean = (BitSet) blocks.clone();
        clean.andNot(touched);
        for (int block = clean.nextSetBit(0); block >= 0 && block < blocks(); block = clean.nextSetBit(block + 1)) {
            if (homes[block] != 0 && hash(block, /* inMemory= */ true) != hashes[block]) {
                load(block);
            }
        }
    }

    private void load(int block) {
        move(block, Move.LOAD);
        hashes[block] = hash(block, /* inMemory= */ false);
    }

    /** Stores those of the blocks that are bound and have changed, and brings their aliases up to date. */
    void writeThrough(BitSet blocks) {
        for (int block = blocks.nextSetBit(0); block >= 0 && block < blocks(); block = blocks.nextSetBit(block + 1)) {
            long hash = homes[block] == 0 ? hashes[block] : hash(block, /* inMemory= */ false);
            if (hash != hashes[block]) {
                hashes[block] = hash;
                move(block, Move.STORE);
                Block own = new Block(this, block);
                for (Block alias : Objects.requireNonNull(tenants.get(homes[block]))) {
                    if (!alias.equals(own)) {
                        alias.range.load(alias.number);
                    }
                }
            }
        }
    }

    private void move(int block, Move move) {
        Surface texels = grid.texels(block);
        long rowBytes = (long) texels.width() * grid.texelBytes();
        for (int z = 0; z < texels.layers(); z++) {
            for (int y = 0; y < texels.height(); y++) {
                long offset = texels.address(0, y, z);
                long row = reservation.address() + offset;
                long packed = packedRow(block, y, z);
                if (move == Move.LOAD) {
                    Native.copy(packed, row, rowBytes);
                } else if (move == Move.STORE) {
                    Native.copy(row, packed, rowBytes);
                } else {
                    Native.fill(row, rowBytes, (byte) 0);
                }
                setResident(offset, rowBytes, move != Move.ERASE);
            }
        }
    }

    private long packedRow(int block, int y, int z) {
        return homes[block] + (long) z * grid.packedSlicePitch() + (long) y * grid.packedRowPitch();
    }

    /** Returns the hash of a block's texels as its memory holds them, or as the image's own rows do. */
    private long hash(int block, boolean inMemory) {
        Surface texels = grid.texels(block);
        long rowBytes = (long) texels.width() * grid.texelBytes();
        long hash = 0;
        for (int z = 0; z < texels.layers(); z++) {
            for (int y = 0; y < texels.height(); y++) {
                long at = inMemory ? packedRow(block, y, z) : reservation.address() + texels.address(0, y, z);
                long end = at + rowBytes;
                for (; at + Long.BYTES <= end; at += Long.BYTES) {
                    hash = mix(hash, Native.getLong(at));
                }
                for (; at < end; at++) {
                    hash = mix(hash, Native.getByte(at));
                }
            }
        }
        return hash;
    }

    /** Folds both halves of a 128-bit product, so that each bit of the word reaches all bits of the hash. */
    private static long mix(long hash, long word) {
        long factor = (hash + ODD_MULTIPLIER) ^ word;
        return (factor * ODD_MULTIPLIER) ^ Math.unsignedMultiplyHigh(factor, ODD_MULTIPLIER);
    }

    @Override
    void free() {
        for (int block = 0; block < blocks(); block++) {
            leave(block);
        }
        reservation.free();
    }
}
