package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_BLIT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_CLEAR_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_COPY_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_RESOLVE_BIT;

import java.util.Map;
import org.bromo.device.query.ActiveQueries;
import org.bromo.device.query.QueryPool;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Note;
import org.bromo.device.transfer.BufferTransfers;
import org.bromo.device.transfer.ImageTransfers;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;
import org.bromo.pipeline.shadow.Footprint;
import org.bromo.pipeline.shadow.Footprints;
import org.bromo.pipeline.shadow.ShadowMemory;

/** Follows the regions of transfer commands, and carries the marks of their sources to their destinations. */
final class Transfers {
    /** The stages of the commands whose names begin so. Any other fills or clears, which some programs take for a copy. */
    private static final Map<String, Long> STAGES = Map.of(
            "vkCmdCopy", VK_PIPELINE_STAGE_2_COPY_BIT,
            "vkCmdBlit", VK_PIPELINE_STAGE_2_BLIT_BIT,
            "vkCmdResolve", VK_PIPELINE_STAGE_2_RESOLVE_BIT);

    private final ShadowMemory memory;
    private final Aliases aliases;
    private final Note.Transfer transfer;
    private final Work work;
    private final Footprint reads;
    private final Footprint writes;

    Transfers(Allocations allocations, Footprints footprints, Note.Transfer transfer, Work work) {
        memory = allocations.memory;
        aliases = allocations.aliases;
        this.transfer = transfer;
        this.work = work;
        long stages = STAGES.entrySet().stream()
                .filter(each -> transfer.name().startsWith(each.getKey()))
                .mapToLong(Map.Entry::getValue)
                .findFirst()
                .orElse(VK_PIPELINE_STAGE_2_CLEAR_BIT | VK_PIPELINE_STAGE_2_COPY_BIT);
        reads = footprints.of(AccessSite.ofFixedFunction(
                transfer.name(), "a read", stages, AccessType.TRANSFER_READ, AccessSite.Order.NONE));
        writes = footprints.of(AccessSite.ofFixedFunction(
                transfer.name(), "a write", stages, AccessType.TRANSFER_WRITE, AccessSite.Order.NONE));
    }

    void follow(Command region) {
        switch (region) {
            case BufferTransfers.Copy copy -> copy(copy.from(), copy.to(), copy.bytes());
            case BufferTransfers.Update update -> write(update.to(), update.data().length);
            case BufferTransfers.Fill fill -> write(fill.to(), fill.bytes());
            case ImageTransfers.CopyTexels copy -> copy(copy.from(), copy.to());
            case ImageTransfers.ClearTexels clear -> Rows.forEach(clear.surface(), this::write);
            case ImageTransfers.ResolveTexels resolve -> convert(resolve.from(), resolve.to(), new boolean[3]);
            case ImageTransfers.BlitTexels blit -> blit(blit);
            case ActiveQueries.Copy copy -> results(copy);
            default -> throw new IllegalArgumentException(region + " is no region of a transfer");
        }
    }

    private void write(long address, long bytes) {
        writes.add(address, bytes, work);
        memory.written(address, bytes);
        aliases.access(transfer.to(), address, bytes, true);
    }

    private void copy(long from, long to, long bytes) {
        reads.add(from, bytes, work);
        writes.add(to, bytes, work);
        String lost = aliases.access(transfer.from(), from, bytes, false);
        if (lost == null) {
            memory.copy(from, to, bytes);
        } else {
            memory.discard(to, bytes, ShadowMemory.copied(lost));
        }
        aliases.access(transfer.to(), to, bytes, true);
    }

    private void copy(Surface from, Surface to) {
        for (int layer = 0; layer < to.layers() && to.bytes() > 0; layer++) {
            for (int sample = 0; sample < to.samples(); sample++) {
                for (int row = 0; row < to.format().rows(to.height()); row++) {
                    copy(
                            Rows.address(from, row, layer, sample),
                            Rows.address(to, row, layer, sample),
                            Rows.rowBytes(to));
                }
            }
        }
    }

    private void results(ActiveQueries.Copy copy) {
        QueryPool.Range range = copy.range();
        for (int i = 0; i < range.count(); i++) {
            write(
                    copy.to() + i * copy.stride(),
                    new QueryPool.Range(range.pool(), range.first() + i, 1).bytes(0, copy.flags()));
        }
    }

    private void blit(ImageTransfers.BlitTexels blit) {
        boolean[] mirrored = new boolean[3];
        for (int axis = 0; axis < mirrored.length; axis++) {
            mirrored[axis] =
                    (blit.fromBox()[axis] > blit.fromBox()[axis + 3]) != (blit.toBox()[axis] > blit.toBox()[axis + 3]);
        }
        convert(box(blit.from(), blit.fromBox()), box(blit.to(), blit.toBox()), mirrored);
    }

    private static Surface box(Surface surface, int[] corners) {
        return surface.region(
                Math.min(corners[0], corners[3]),
                Math.min(corners[1], corners[4]),
                Math.min(corners[2], corners[5]),
                Math.abs(corners[0] - corners[3]),
                Math.abs(corners[1] - corners[4]),
                Math.abs(corners[2] - corners[5]));
    }

    private void convert(Surface from, Surface to, boolean[] mirrored) {
        Rows.touch(reads, from, work);
        Rows.forEach(to, this::write);
        carryMarks(memory, from, to, mirrored);
    }

    /** Gives each texel of a written surface the marks of the first sample of the nearest one in its source. */
    static void carryMarks(ShadowMemory memory, Surface from, Surface to, boolean[] mirrored) {
        if (from.bytes() == 0 || !memory.isMarked(from.address(), from.bytes())) {
            return;
        }
        for (int z = 0; z < to.layers(); z++) {
            for (int y = 0; y < to.height(); y++) {
                int row = nearest(y, to.height(), from.height(), mirrored[1]);
                int layer = nearest(z, to.layers(), from.layers(), mirrored[2]);
                boolean marked = memory.isMarked(from.address(0, row, layer), Rows.rowBytes(from));
                for (int x = 0; marked && x < to.width(); x++) {
                    long source = from.address(nearest(x, to.width(), from.width(), mirrored[0]), row, layer);
                    memory.convert(
                            source,
                            from.format().bytes(),
                            to.address(x, y, z),
                            to.format().bytes());
                }
            }
        }
    }

    private static int nearest(int index, int length, int sourceLength, boolean mirrored) {
        int nearest = (int) ((2L * index + 1) * sourceLength / (2L * length));
        return mirrored ? sourceLength - 1 - nearest : nearest;
    }
}
