package org.bromo.device.sparse;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.VulkanException;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;

/**
 * Numbers the blocks of a partially resident image: by level, then layer or slice, row and column. The one mip tail of
 * all layers comes last, and is cut into plain runs of bytes (Vulkan, "Mip Tail Regions").
 */
public final class BlockGrid {
    private final Format format;
    private final SparseBlock shape;
    private final List<Level> levels = new ArrayList<>();
    private final int firstTailBlock;
    private final long tailStart;
    private final long bytes;

    /** A level before the tail. Its surface counts texels or compressed blocks, and its address is an offset. */
    private record Level(Surface surface, int firstBlock, int across, int down, int deep) {
        int block(int x, int y, int z) {
            return firstBlock + (z * down + y) * across + x;
        }
    }

    /** Neighbouring block numbers. */
    public record Run(int first, int count) {}

    public BlockGrid(ImageLayout layout, SparseBlock shape) {
        this.shape = shape;
        format = layout.format();
        bytes = layout.bytes();
        int blocks = 0;
        long tail = bytes;
        for (int i = 0; i < layout.levels(); i++) {
            Surface level = layout.surface(0, format.aspects(), i);
            if (level.width() < width() || level.height() < height() || level.layers() < depth()) {
                tail = level.address();
                break;
            }
            Surface raw = level.as(Format.raw(format.bytes()));
            int across = Math.ceilDiv(raw.width(), shape.columns());
            int down = Math.ceilDiv(raw.height(), shape.rows());
            int deep = Math.ceilDiv(raw.layers(), shape.slices());
            levels.add(new Level(raw, blocks, across, down, deep));
            blocks += across * down * deep;
        }
        firstTailBlock = blocks;
        tailStart = tail;
    }

    /** The width of a block in texels. */
    public int width() {
        return shape.columns() * format.blockWidth();
    }

    public int height() {
        return shape.rows() * format.blockHeight();
    }

    public int depth() {
        return shape.slices();
    }

    public int firstTailLevel() {
        return levels.size();
    }

    public int firstTailBlock() {
        return firstTailBlock;
    }

    public int blocks() {
        return firstTailBlock + (int) Math.ceilDiv(bytes - tailStart, SparseBlock.BYTES);
    }

    long imageBytes() {
        return bytes;
    }

    int texelBytes() {
        return format.bytes();
    }

    /** Returns the blocks of a box of texels, in the order in which they take memory. The box's z may be a layer. */
    public List<Run> runs(int levelIndex, int[] corner, int[] extent) {
        if (levelIndex < 0 || levelIndex >= levels.size()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "mip level " + Integer.toUnsignedString(levelIndex) + " is not before the tail");
        }
        Level level = levels.get(levelIndex);
        Run columns = along(corner[0], extent[0], width(), level.across);
        Run rows = along(corner[1], extent[1], height(), level.down);
        Run slices = along(corner[2], extent[2], depth(), level.deep);
        List<Run> runs = new ArrayList<>();
        for (int z = slices.first; z < slices.first + slices.count; z++) {
            for (int y = rows.first; y < rows.first + rows.count; y++) {
                runs.add(new Run(level.block(columns.first, y, z), columns.count));
            }
        }
        return runs;
    }

    private static Run along(int start, int length, int unit, int limit) {
        long count = Math.ceilDiv(Integer.toUnsignedLong(length), unit);
        if (start < 0 || start % unit != 0 || start / unit + count > limit) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a bind's region is not made of blocks of its image");
        }
        return new Run(start / unit, (int) count);
    }

    /** Returns the texels of a block that exist, as a surface whose address is an offset in the image. */
    Surface texels(int block) {
        if (block >= firstTailBlock) {
            long start = tailStart + (long) (block - firstTailBlock) * SparseBlock.BYTES;
            int count = (int) Math.min(SparseBlock.BYTES, bytes - start) / format.bytes();
            return Surface.inBuffer(Format.raw(format.bytes()), start, count, 1, 1, 0, 0);
        }
        int index = levels.size() - 1;
        while (levels.get(index).firstBlock > block) {
            index--;
        }
        Level level = levels.get(index);
        int rest = block - level.firstBlock;
        return level.surface.region(
                rest % level.across * shape.columns(),
                rest / level.across % level.down * shape.rows(),
                rest / level.across / level.down * shape.slices(),
                shape.columns(),
                shape.rows(),
                shape.slices());
    }

    /** The distance between a block's rows in the memory that it is bound to. Its slices follow without a gap. */
    int packedRowPitch() {
        return shape.columns() * format.bytes();
    }

    int packedSlicePitch() {
        return packedRowPitch() * shape.rows();
    }

    /** Adds the blocks that a box of the image touches. The box begins at the given offset. */
    void addTouched(long offset, Surface box, BitSet blocks) {
        if (offset >= tailStart) {
            int first = (int) ((offset - tailStart) / SparseBlock.BYTES);
            int end = (int) Math.ceilDiv(offset + box.bytes() - tailStart, SparseBlock.BYTES);
            blocks.set(firstTailBlock + first, firstTailBlock + end);
            return;
        }
        int index = levels.size() - 1;
        while (levels.get(index).surface.address() > offset) {
            index--;
        }
        Level level = levels.get(index);
        long inLevel = offset - level.surface.address();
        int z = (int) (inLevel / level.surface.layerPitch());
        int y = (int) (inLevel % level.surface.layerPitch() / level.surface.rowPitch());
        int x = (int) (inLevel % level.surface.rowPitch() / format.bytes());
        int right = Math.ceilDiv(x + box.format().columns(box.width()), shape.columns());
        int bottom = Math.ceilDiv(y + box.format().rows(box.height()), shape.rows());
        for (int slice = z / shape.slices(); slice < Math.ceilDiv(z + box.layers(), shape.slices()); slice++) {
            for (int row = y / shape.rows(); row < bottom; row++) {
                blocks.set(level.block(x / shape.columns(), row, slice), level.block(right, row, slice));
            }
        }
    }
}
