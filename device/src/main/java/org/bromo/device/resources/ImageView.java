package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.structs.VkComponentMapping;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.device.structs.VkImageViewCreateInfo;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sampling.ViewRecord;

public final class ImageView extends VulkanObject implements Describable {
    private final Image image;
    private final Format format;
    private final int baseLevel;
    private final int baseLayer;
    private final int layers;
    private final Slot record;

    public ImageView(Records records, VkImageViewCreateInfo info) {
        image = Handles.get(info.image(), Image.class);
        format = image.format().isColor() ? Formats.require(info.format()) : image.format();
        if (format.bytes() != image.format().bytes()) {
            throw new VulkanException(
                    VK_ERROR_FORMAT_NOT_SUPPORTED, "an image in " + image.format() + " cannot be viewed as " + format);
        }
        VkImageSubresourceRange range = info.subresourceRange();
        boolean allSlices = info.viewType() == VK_IMAGE_VIEW_TYPE_3D;
        baseLevel = range.baseMipLevel();
        baseLayer = allSlices ? 0 : range.baseArrayLayer();
        layers = allSlices ? VK_REMAINING_ARRAY_LAYERS : range.layerCount();

        int aspect = Integer.lowestOneBit(range.aspectMask() & format.aspects());
        List<Surface> levels = new ArrayList<>(List.of(surface(aspect)));
        if (levels.getFirst().layers() == 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the image has none of the view's layers");
        }
        for (int level = baseLevel + 1; level < image.endLevel(range); level++) {
            levels.add(surface(aspect, level));
        }
        VkComponentMapping swizzle = info.components();
        record = records.views.take();
        ViewRecord.writeImage(record.address(), levels, swizzle.r(), swizzle.g(), swizzle.b(), swizzle.a());
        image.memory().attach(record);
    }

    public Image image() {
        return image;
    }

    public Format format() {
        return format;
    }

    /** The first level, as an attachment. There, either aspect of a depth and stencil image may be asked for. */
    public Surface surface(int aspect) {
        return surface(aspect, baseLevel);
    }

    private Surface surface(int aspect, int level) {
        return image.surface(aspect, level).layers(baseLayer, layers).as(format.plane(aspect));
    }

    @Override
    public Slot record() {
        return record;
    }
}
