package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK11.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.device.structs.VkImageViewCreateInfo;
import org.bromo.device.structs.VkImageViewMinLodCreateInfoEXT;
import org.bromo.device.structs.VkImageViewSlicedCreateInfoEXT;
import org.bromo.device.structs.VkSamplerYcbcrConversionInfo;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.YcbcrPlanes;
import org.bromo.pipeline.sampling.ViewRecord;
import org.bromo.pipeline.sampling.YcbcrConversion;

/** A {@code VkImageView}, with the record through which shaders find its levels and layers. */
public final class ImageView extends VulkanObject implements Describable {
    private final Image image;
    private final Format format;

    /** The one aspect that shaders see through the view. */
    private final int aspect;

    private final int baseLevel;
    private final int baseLayer;
    private final int layers;
    private final Slot record;
    private final boolean sliced;

    public ImageView(RecordPools records, VkImageViewCreateInfo info) {
        image = Handles.get(info.image(), Image.class);
        VkImageSubresourceRange range = info.subresourceRange();
        boolean color = image.format().isColor();
        aspect = Integer.lowestOneBit(
                color ? range.aspectMask() : range.aspectMask() & image.format().aspects());
        format = color ? ImageFormatSupport.require(info.format()) : image.format();
        boolean fits = format.ycbcr() == null
                ? format.plane(aspect).bytes() == image.format().plane(aspect).bytes()
                : format == image.format();
        if (!fits) {
            throw new VulkanException(
                    VK_ERROR_FORMAT_NOT_SUPPORTED, "an image in " + image.format() + " cannot be viewed as " + format);
        }
        boolean allSlices = info.viewType() == VK_IMAGE_VIEW_TYPE_3D;
        baseLevel = range.baseMipLevel();
        baseLayer = allSlices ? 0 : range.baseArrayLayer();
        layers = allSlices ? VK_REMAINING_ARRAY_LAYERS : range.layerCount();

        List<Surface> levels = new ArrayList<>(List.of(surface(aspect)));
        if (levels.getFirst().layers() == 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the image has none of the view's layers");
        }
        for (int level = baseLevel + 1; level < image.endLevel(range); level++) {
            levels.add(surface(aspect, level));
        }
        List<DeviceMemory> memories = image.memories();
        VkSamplerYcbcrConversionInfo chained = VkSamplerYcbcrConversionInfo.find(info);
        SamplerYcbcrConversion ycbcr =
                chained == null ? null : Handles.optional(chained.conversion(), SamplerYcbcrConversion.class);
        int[] swizzle = ycbcr == null ? SamplerYcbcrConversion.swizzle(info.components()) : ycbcr.swizzle;

        record = records.views.take();
        YcbcrPlanes planes = format.ycbcr();
        if (planes == null) {
            ViewRecord.writeImage(record.address(), levels, swizzle);
            image.describeResidency(record.address());
        } else {
            ViewRecord.writePictures(record.address(), pictures(planes), swizzle);
        }
        if (ycbcr != null || planes != null) {
            (ycbcr == null ? YcbcrConversion.identity(format) : ycbcr.conversion.of(format)).write(record.address());
        }
        VkImageViewMinLodCreateInfoEXT minimum = VkImageViewMinLodCreateInfoEXT.find(info);
        if (minimum != null) {
            ViewRecord.writeMinLevel(record.address(), (int) minimum.minLod() - baseLevel);
        }
        VkImageViewSlicedCreateInfoEXT slices = VkImageViewSlicedCreateInfoEXT.find(info);
        sliced = slices != null && levels.size() == 1 && planes == null;
        if (slices != null && sliced) {
            Surface part = levels.getFirst().layers(slices.sliceOffset(), slices.sliceCount());
            ViewRecord.writeImage(storageRecord(), List.of(part));
            image.describeResidency(storageRecord());
        }
        for (DeviceMemory memory : memories) {
            memory.attach(record);
        }
    }

    private List<Surface> pictures(YcbcrPlanes planes) {
        if (planes.interleaved()) {
            return planes.pictures(surface(aspect));
        }
        List<Surface> pictures = new ArrayList<>();
        for (int plane = 0; plane < planes.count(); plane++) {
            pictures.add(surface(VK_IMAGE_ASPECT_PLANE_0_BIT << plane));
        }
        return pictures;
    }

    /** Returns the memory that the view uses as an attachment, which may be that of one plane of a disjoint image. */
    public DeviceMemory memory() {
        return image.binding(aspect).memory();
    }

    public Image image() {
        return image;
    }

    public Format format() {
        return format;
    }

    /**
     * Returns the view's first level as an attachment. Either aspect of a depth and stencil image may be asked for,
     * whichever the view has.
     */
    public Surface surface(int wanted) {
        return surface(wanted == VK_IMAGE_ASPECT_COLOR_BIT ? aspect : wanted, baseLevel);
    }

    private Surface surface(int wanted, int level) {
        return image.surface(wanted, level).layers(baseLayer, layers).as(format.plane(wanted));
    }

    /**
     * Returns the address of the record for storage descriptors. They alone see only some of the slices of a sliced
     * view.
     */
    public long storageRecord() {
        return record.describe() + (sliced ? ViewRecord.INNER_BYTES : 0);
    }

    @Override
    public Slot record() {
        return record;
    }
}
