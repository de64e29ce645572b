package org.bromo.device.explain;

import org.bromo.device.query.ActiveQueries;
import org.bromo.device.queue.Command;
import org.bromo.device.transfer.BufferTransfers;
import org.bromo.device.transfer.ImageTransfers;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.trace.Location;
import org.jspecify.annotations.Nullable;

/**
 * What a transfer does to the watched memory.
 *
 * @param call the command
 * @param reaches whether it writes any of the bytes
 * @param source the address that the first of them comes from, or 0 if the command holds the value itself
 */
record TransferWrite(String call, boolean reaches, long source) {
    /** Returns what a command does to a range of addresses, or null if it is no transfer. */
    static @Nullable TransferWrite of(Command command, long address, int bytes, ResourceIndex resources) {
        return switch (command) {
            case BufferTransfers.Copy it ->
                new TransferWrite(
                        "vkCmdCopyBuffer",
                        overlap(it.to(), it.bytes(), address, bytes),
                        it.from() + Math.max(address - it.to(), 0));
            case BufferTransfers.Update it ->
                new TransferWrite("vkCmdUpdateBuffer", overlap(it.to(), it.data().length, address, bytes), 0);
            case BufferTransfers.Fill it ->
                new TransferWrite("vkCmdFillBuffer", overlap(it.to(), it.bytes(), address, bytes), 0);
            case ImageTransfers.CopyTexels it -> copy(it, address, resources);
            case ImageTransfers.ResolveTexels it -> between("vkCmdResolveImage", it.from(), it.to(), address);
            case ImageTransfers.ClearTexels it ->
                new TransferWrite(
                        it.surface().format().isColor() ? "vkCmdClearColorImage" : "vkCmdClearDepthStencilImage",
                        ResourceIndex.position(it.surface(), address) != null,
                        0);
            case ImageTransfers.BlitTexels it -> blit(it, address);
            // Only a change shows that the results reach the bytes.
            case ActiveQueries.Copy _ -> new TransferWrite("vkCmdCopyQueryPoolResults", false, 0);
            default -> null;
        };
    }

    private static boolean overlap(long first, long size, long address, int bytes) {
        return address < first + size && first < address + bytes;
    }

    private static TransferWrite copy(ImageTransfers.CopyTexels copy, long address, ResourceIndex resources) {
        TransferWrite write = between("vkCmdCopyImage", copy.from(), copy.to(), address);
        if (!write.reaches || (isImage(write.source, resources) && isImage(address, resources))) {
            return write;
        }
        String call = isImage(address, resources) ? "vkCmdCopyBufferToImage" : "vkCmdCopyImageToBuffer";
        return new TransferWrite(call, true, write.source);
    }

    private static boolean isImage(long address, ResourceIndex resources) {
        Location location = resources.locateAny(address, 1);
        return location != null && location.resource().isImage();
    }

    private static TransferWrite between(String call, Surface from, Surface to, long address) {
        int[] at = ResourceIndex.position(to, address);
        return at == null
                ? new TransferWrite(call, false, 0)
                : new TransferWrite(
                        call, true, from.address(at[0], at[1], at[2]) + address - to.address(at[0], at[1], at[2]));
    }

    /** The source is the texel under the centre of the target's (Vulkan, "Image Copies With Scaling"). */
    private static TransferWrite blit(ImageTransfers.BlitTexels blit, long address) {
        int[] at = ResourceIndex.position(blit.to(), address);
        Surface from = blit.from();
        int[] sizes = {from.width(), from.height(), from.layers()};
        boolean inside = at != null;
        for (int axis = 0; at != null && axis < 3; axis++) {
            double along = (at[axis] + 0.5 - blit.toBox()[axis]) / (blit.toBox()[axis + 3] - blit.toBox()[axis]);
            inside &= along > 0 && along < 1;
            double source = blit.fromBox()[axis] + along * (blit.fromBox()[axis + 3] - blit.fromBox()[axis]);
            at[axis] = Math.clamp((long) source, 0, Math.max(sizes[axis] - 1, 0));
        }
        return new TransferWrite("vkCmdBlitImage", inside, at == null ? 0 : from.address(at[0], at[1], at[2]));
    }
}
