package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;
import static org.lwjgl.vulkan.VK12.VK_RESOLVE_MODE_NONE;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.Allocation;
import org.bromo.device.queue.Execution;
import org.bromo.device.renderpass.TileTasks.ReplicateTile;
import org.bromo.device.renderpass.TileTasks.ResolveTile;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkMultisampledRenderToSingleSampledInfoEXT;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sampling.ImplicitViews;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * The multisampled images that stand in for a rendering's single-sampled attachments (Vulkan, "Multisampled Render To
 * Single Sampled"). They lie in the queue's scratch memory. Equal renderings get equal places there, so one that resumes
 * finds the samples of the one that was suspended.
 */
final class ImplicitSamples {
    private final List<Image> images = new ArrayList<>();
    private final int samples;
    private final Layers layers;

    /** The table of the images' views comes first. */
    private long bytes = Allocation.align(ImplicitViews.BYTES, Allocation.ALIGNMENT);

    /** An attachment, with the layout of its samples, their offset in the scratch memory, and how they are resolved. */
    private record Image(Surface attachment, ImageLayout layout, long offset, int mode) {
        Surface at(long scratch) {
            return layout.surface(scratch + offset, attachment.format().aspects(), 0);
        }
    }

    ImplicitSamples(int samples, Layers layers) {
        this.samples = samples;
        this.layers = layers;
    }

    /** Returns the samples that a rendering or a subpass asks for, which are 1 unless it enables the feature. */
    static int samplesOf(Struct info) {
        var given = VkMultisampledRenderToSingleSampledInfoEXT.find(info);
        return given != null && given.multisampledRenderToSingleSampledEnable() ? given.rasterizationSamples() : 1;
    }

    /** Gives an attachment an image if it needs one. The image reaches as far as the render area. */
    void add(@Nullable Surface attachment, int mode, Rect area) {
        if (attachment == null || attachment.samples() > 1 || samples <= 1 || area.isEmpty()) {
            return;
        }
        ImageLayout layout = new ImageLayout(
                        attachment.format(),
                        area.x() + area.width(),
                        area.y() + area.height(),
                        1,
                        1,
                        layers.end(attachment),
                        samples,
                        /* tight= */ false)
                .fitted();
        if (layout.bytes() > ImageLayout.MAX_BYTES) {
            throw new VulkanException(
                    VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    "an attachment with " + samples + " samples would be larger than any image");
        }
        images.add(new Image(attachment, layout, bytes, mode));
        bytes += layout.bytes();
    }

    boolean isEmpty() {
        return images.isEmpty();
    }

    /** Returns the target with each image in the place of its attachment, and lets shaders find the images. */
    RenderTarget replace(RenderTarget target, Execution execution) {
        long scratch = execution.scratch(bytes);
        List<Surface> attachments = new ArrayList<>();
        List<Surface> standIns = new ArrayList<>();
        for (Image image : images) {
            attachments.add(image.attachment);
            standIns.add(image.at(scratch));
        }
        ImplicitViews.write(scratch, attachments, standIns);
        execution.setImplicitViews(scratch);
        List<@Nullable Surface> colors = new ArrayList<>();
        for (Surface color : target.colors()) {
            colors.add(replace(color, scratch));
        }
        return new RenderTarget(
                target.area(),
                target.layers(),
                target.viewMask(),
                colors,
                replace(target.depth(), scratch),
                replace(target.stencil(), scratch));
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Surface replace(@Nullable Surface attachment, long scratch) {
        for (Image image : images) {
            if (image.attachment == attachment) {
                return image.at(scratch);
            }
        }
        return attachment;
    }

    /** Copies each attachment to all samples of its image, once the attachments have been cleared. */
    void load(Rect area, Execution execution) {
        for (Image image : images) {
            execution.clear(area, new ReplicateTile(image.attachment, image.at(execution.scratch(bytes)), layers));
        }
    }

    List<ResolveTile> resolves(Execution execution) {
        List<ResolveTile> resolves = new ArrayList<>();
        for (Image image : images) {
            if (image.mode != VK_RESOLVE_MODE_NONE) {
                resolves.add(new ResolveTile(image.at(execution.scratch(bytes)), image.attachment, image.mode, layers));
            }
        }
        return resolves;
    }
}
