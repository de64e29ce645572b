package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.Queue;
import org.bromo.device.queue.SparseBinds;
import org.bromo.device.queue.Submission;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.Resource;
import org.bromo.device.sparse.BlockGrid;
import org.bromo.device.sparse.SparseSpace.Bind;
import org.bromo.device.sparse.SparseSpace.Reserved;
import org.bromo.device.structs.VkBindSparseInfo;
import org.bromo.device.structs.VkDeviceImageMemoryRequirements;
import org.bromo.device.structs.VkExtent3D;
import org.bromo.device.structs.VkImageSparseMemoryRequirementsInfo2;
import org.bromo.device.structs.VkOffset3D;
import org.bromo.device.structs.VkSparseBufferMemoryBindInfo;
import org.bromo.device.structs.VkSparseImageFormatProperties;
import org.bromo.device.structs.VkSparseImageMemoryBind;
import org.bromo.device.structs.VkSparseImageMemoryBindInfo;
import org.bromo.device.structs.VkSparseImageMemoryRequirements;
import org.bromo.device.structs.VkSparseImageMemoryRequirements2;
import org.bromo.device.structs.VkSparseImageOpaqueMemoryBindInfo;
import org.bromo.device.structs.VkSparseMemoryBind;
import org.bromo.device.structs.VkTimelineSemaphoreSubmitInfo;
import org.bromo.device.sync.Fence;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The commands that describe and bind the blocks of sparse resources (Vulkan, "Sparse Resource API"). */
public final class SparseCommands {
    private SparseCommands() {}

    public static void vkGetImageSparseMemoryRequirements(
            Device device, Image image, long pCount, VkSparseImageMemoryRequirements out) {
        BlockGrid grid = image.grid();
        boolean answers = grid != null && (out.isNull() || Native.getInt(pCount) != 0);
        Native.putInt(pCount, answers ? 1 : 0);
        if (grid == null || !answers || out.isNull()) {
            return;
        }
        VkSparseImageFormatProperties properties = out.formatProperties();
        properties.aspectMask(image.format().aspects());
        properties.imageGranularity().width(grid.width());
        properties.imageGranularity().height(grid.height());
        properties.imageGranularity().depth(grid.depth());
        properties.flags(VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT);
        out.imageMipTailFirstLod(grid.firstTailLevel());
        out.imageMipTailOffset((long) grid.firstTailBlock() * SparseBlock.BYTES);
        out.imageMipTailSize((long) (grid.blocks() - grid.firstTailBlock()) * SparseBlock.BYTES);
        out.imageMipTailStride(0);
    }

    public static void vkGetImageSparseMemoryRequirements2(
            Device device,
            VkImageSparseMemoryRequirementsInfo2 info,
            long pCount,
            VkSparseImageMemoryRequirements2 out) {
        vkGetImageSparseMemoryRequirements(device, Handles.get(info.image(), Image.class), pCount, inner(out));
    }

    public static void vkGetDeviceImageSparseMemoryRequirements(
            Device device, VkDeviceImageMemoryRequirements info, long pCount, VkSparseImageMemoryRequirements2 out) {
        vkGetImageSparseMemoryRequirements(device, new Image(info.pCreateInfo()), pCount, inner(out));
    }

    private static VkSparseImageMemoryRequirements inner(VkSparseImageMemoryRequirements2 out) {
        return out.isNull() ? new VkSparseImageMemoryRequirements(0) : out.memoryRequirements();
    }

    /** Checks all binds before it takes a point of any semaphore, so that a refused call changes nothing. */
    public static int vkQueueBindSparse(Queue queue, int count, VkBindSparseInfo infos, @Nullable Fence fence) {
        List<Submission> batches = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Submission batch = QueueCommands.emptyBatch();
            batch.commands().add(new SparseBinds(binds(infos.at(i))));
            batches.add(batch);
        }
        for (int i = 0; i < count; i++) {
            VkBindSparseInfo info = infos.at(i);
            VkTimelineSemaphoreSubmitInfo values = VkTimelineSemaphoreSubmitInfo.find(info);
            for (int j = 0; j < info.waitSemaphoreCount(); j++) {
                QueueCommands.addWait(batches.get(i), info.pWaitSemaphores(j), QueueCommands.waitValue(values, j));
            }
            for (int j = 0; j < info.signalSemaphoreCount(); j++) {
                QueueCommands.addSignal(
                        batches.get(i), info.pSignalSemaphores(j), QueueCommands.signalValue(values, j));
            }
        }
        return QueueCommands.submit(queue, batches, fence);
    }

    private static List<Bind> binds(VkBindSparseInfo info) {
        List<Bind> binds = new ArrayList<>();
        for (int i = 0; i < info.bufferBindCount(); i++) {
            VkSparseBufferMemoryBindInfo buffer = info.pBufferBinds(i);
            for (int j = 0; j < buffer.bindCount(); j++) {
                binds.add(opaque(Handles.get(buffer.buffer(), Buffer.class), buffer.pBinds(j)));
            }
        }
        for (int i = 0; i < info.imageOpaqueBindCount(); i++) {
            VkSparseImageOpaqueMemoryBindInfo image = info.pImageOpaqueBinds(i);
            for (int j = 0; j < image.bindCount(); j++) {
                binds.add(opaque(Handles.get(image.image(), Image.class), image.pBinds(j)));
            }
        }
        for (int i = 0; i < info.imageBindCount(); i++) {
            VkSparseImageMemoryBindInfo image = info.pImageBinds(i);
            for (int j = 0; j < image.bindCount(); j++) {
                addRegion(binds, Handles.get(image.image(), Image.class), image.pBinds(j));
            }
        }
        return binds;
    }

    private static Bind opaque(Resource resource, VkSparseMemoryBind bind) {
        DeviceMemory memory = Handles.optional(bind.memory(), DeviceMemory.class);
        return reserved(resource).prepare(bind.resourceOffset(), bind.size(), memory, bind.memoryOffset());
    }

    private static void addRegion(List<Bind> binds, Image image, VkSparseImageMemoryBind bind) {
        BlockGrid grid = image.grid();
        if (grid == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the image lacks VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT");
        }
        VkOffset3D at = bind.offset();
        VkExtent3D size = bind.extent();
        int[] corner = {
            at.x(), at.y(), image.isVolume() ? at.z() : bind.subresource().arrayLayer()
        };
        int[] extent = {size.width(), size.height(), image.isVolume() ? size.depth() : 1};
        DeviceMemory memory = Handles.optional(bind.memory(), DeviceMemory.class);
        long offset = bind.memoryOffset();
        for (BlockGrid.Run run : grid.runs(bind.subresource().mipLevel(), corner, extent)) {
            long bytes = (long) run.count() * SparseBlock.BYTES;
            binds.add(reserved(image).prepare((long) run.first() * SparseBlock.BYTES, bytes, memory, offset));
            offset += bytes;
        }
    }

    private static Reserved reserved(Resource resource) {
        Reserved reserved = resource.reserved();
        if (reserved == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the buffer or image was not created for sparse binding");
        }
        return reserved;
    }

    /** Frees the addresses of a resource that is being destroyed, if it is sparse. */
    static void retire(Device device, @Nullable Resource resource) {
        if (resource != null && resource.reserved() != null) {
            device.queues().releaseWhenUnused(resource.memory());
        }
    }
}
