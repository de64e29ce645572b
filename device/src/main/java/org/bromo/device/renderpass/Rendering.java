package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_LOAD_OP_CLEAR;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_LOAD_OP_DONT_CARE;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_STORE_OP_DONT_CARE;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_DEPTH_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_STENCIL_BIT;
import static org.lwjgl.vulkan.VK12.VK_RESOLVE_MODE_NONE;
import static org.lwjgl.vulkan.VK13.*;
import static org.lwjgl.vulkan.VK13.VK_RENDERING_RESUMING_BIT;
import static org.lwjgl.vulkan.VK13.VK_RENDERING_SUSPENDING_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.queue.Note;
import org.bromo.device.resources.ImageView;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDeviceGroupRenderPassBeginInfo;
import org.bromo.device.structs.VkRect2D;
import org.bromo.device.structs.VkRenderingAttachmentInfo;
import org.bromo.device.structs.VkRenderingInfo;
import org.bromo.device.transfer.ClearValues;
import org.bromo.device.transfer.ImageTransfers;
import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * One dynamic rendering or subpass, as it is put together. The rasterizer draws in place, so only clears and resolves
 * are work; other load and store operations leave memory as it is. The area shrinks to fit every attachment.
 */
public final class Rendering {
    private final List<@Nullable Surface> colors = new ArrayList<>();
    private final List<TileTasks.ClearTile> clears = new ArrayList<>();
    private final List<TileTasks.ResolveTile> resolves = new ArrayList<>();
    private final List<Surface> discardedAtLoad = new ArrayList<>();
    private final List<Surface> discardedAtStore = new ArrayList<>();
    private final List<DeviceMemory> memories = new ArrayList<>();
    private final List<ImageView> views = new ArrayList<>();
    private final ImplicitSamples implicit;
    private final int layers;
    private final int viewMask;
    private Rect area;
    private int flags;
    private List<Note> notes = List.of();
    private @Nullable Surface depth;
    private @Nullable Surface stencil;

    Rendering(Rect area, int layers, int viewMask, int implicitSamples) {
        this.area = area.intersect(new Rect(0, 0, DeviceLimits.IMAGE_SIZE, DeviceLimits.IMAGE_SIZE));
        this.layers = layers;
        this.viewMask = viewMask;
        implicit = new ImplicitSamples(implicitSamples, Layers.of(0, layers, viewMask));
    }

    public static Rendering of(VkRenderingInfo info) {
        Rendering rendering = new Rendering(
                area(info, info.renderArea()), info.layerCount(), info.viewMask(), ImplicitSamples.samplesOf(info));
        rendering.flags = info.flags();
        for (int i = 0; i < info.colorAttachmentCount(); i++) {
            rendering.read(info.pColorAttachments(i), VK_IMAGE_ASPECT_COLOR_BIT);
        }
        rendering.read(info.pDepthAttachment(), VK_IMAGE_ASPECT_DEPTH_BIT);
        rendering.read(info.pStencilAttachment(), VK_IMAGE_ASPECT_STENCIL_BIT);
        return rendering;
    }

    /** A device's own area overrides the common one, also in a group of one (Vulkan, "Render Pass Commands"). */
    static Rect area(Struct info, VkRect2D common) {
        VkDeviceGroupRenderPassBeginInfo group = VkDeviceGroupRenderPassBeginInfo.find(info);
        return rect(group == null || group.deviceRenderAreaCount() == 0 ? common : group.pDeviceRenderAreas(0));
    }

    static Rect rect(VkRect2D rect) {
        return new Rect(
                rect.offset().x(),
                rect.offset().y(),
                rect.extent().width(),
                rect.extent().height());
    }

    private void read(VkRenderingAttachmentInfo info, int aspect) {
        ImageView view = info.isNull() ? null : Handles.optional(info.imageView(), ImageView.class);
        attach(view, aspect, view == null ? VK_RESOLVE_MODE_NONE : implicitResolveMode(info, view, aspect));
        if (view == null) {
            return;
        }
        if (info.loadOp() == VK_ATTACHMENT_LOAD_OP_CLEAR && (flags & VK_RENDERING_RESUMING_BIT) == 0) {
            clear(view, aspect, Struct.ints(info.clearValue().address(), ClearValues.WORDS), viewMask);
        }
        if (info.loadOp() == VK_ATTACHMENT_LOAD_OP_DONT_CARE && (flags & VK_RENDERING_RESUMING_BIT) == 0) {
            discardAtLoad(view, aspect);
        }
        if (info.storeOp() == VK_ATTACHMENT_STORE_OP_DONT_CARE && (flags & VK_RENDERING_SUSPENDING_BIT) == 0) {
            discardAtStore(view, aspect);
        }
        if (info.resolveMode() != VK_RESOLVE_MODE_NONE && (flags & VK_RENDERING_SUSPENDING_BIT) == 0) {
            resolve(view, Handles.optional(info.resolveImageView(), ImageView.class), aspect, info.resolveMode());
        }
    }

    /** Some programs leave out the mode that Vulkan requires for a colour, which is then resolved as in a subpass. */
    private static int implicitResolveMode(VkRenderingAttachmentInfo info, ImageView view, int aspect) {
        return aspect == VK_IMAGE_ASPECT_COLOR_BIT && info.resolveMode() == VK_RESOLVE_MODE_NONE
                ? ImageTransfers.colorResolveMode(view.format())
                : info.resolveMode();
    }

    /**
     * Adds an attachment. A colour attachment takes the next location, also when there is no view.
     *
     * @param resolveMode how the samples return to an attachment that has only one
     */
    void attach(@Nullable ImageView view, int aspect, int resolveMode) {
        Surface surface = surface(view, aspect);
        implicit.add(surface, (flags & VK_RENDERING_SUSPENDING_BIT) == 0 ? resolveMode : VK_RESOLVE_MODE_NONE, area);
        switch (aspect) {
            case VK_IMAGE_ASPECT_COLOR_BIT -> colors.add(surface);
            case VK_IMAGE_ASPECT_DEPTH_BIT -> depth = surface;
            case VK_IMAGE_ASPECT_STENCIL_BIT -> stencil = surface;
            default -> throw new IllegalArgumentException("no attachment has aspect " + aspect);
        }
    }

    void clear(ImageView view, int aspect, int[] value, int mask) {
        Surface surface = surface(view, aspect);
        if (surface != null) {
            clears.add(new TileTasks.ClearTile(
                    ClearValues.of(surface.format(), value), surface, Layers.of(0, layers, mask)));
        }
    }

    void discardAtLoad(ImageView view, int aspects) {
        discard(view, aspects, discardedAtLoad);
    }

    void discardAtStore(ImageView view, int aspects) {
        discard(view, aspects, discardedAtStore);
    }

    /** Notes aspects that a load or a store leaves undefined. Only the sanitizer cares. */
    private void discard(ImageView view, int aspects, List<Surface> discarded) {
        for (int rest = aspects & view.format().aspects(); rest != 0 && Note.ARE_RECORDED; rest &= rest - 1) {
            discarded.addAll(Layers.of(0, layers, viewMask).parts(view.surface(Integer.lowestOneBit(rest)), area));
        }
    }

    void resolve(@Nullable ImageView from, @Nullable ImageView to, int aspect, int mode) {
        Surface source = surface(from, aspect);
        Surface target = surface(to, aspect);
        if (source == null || target == null || mode == VK_RESOLVE_MODE_NONE) {
            return;
        }
        if (source.format().bytes() != target.format().bytes()) {
            throw new VulkanException(VK_ERROR_UNKNOWN, source.format() + " cannot be resolved to " + target.format());
        }
        resolves.add(new TileTasks.ResolveTile(source, target, mode, Layers.of(0, layers, viewMask)));
    }

    private @Nullable Surface surface(@Nullable ImageView view, int aspect) {
        if (view == null || (view.format().aspects() & aspect) == 0) {
            return null;
        }
        Surface surface = view.surface(aspect);
        area = area.intersect(new Rect(0, 0, surface.width(), surface.height()));
        memories.add(view.memory());
        views.add(view);
        return surface;
    }

    /** The memory that the rendering's commands hold addresses in. */
    public List<DeviceMemory> memories() {
        return memories;
    }

    void setNotes(List<Note> before) {
        notes = before;
    }

    /** Returns what the sanitizer must be told before the rendering begins. */
    public List<Note> notes() {
        return (flags & VK_RENDERING_RESUMING_BIT) != 0 ? List.of(new Note.Resumption()) : notes;
    }

    public Command begin() {
        return new Begin(
                new RenderTarget(area, layers, viewMask, colors, depth, stencil),
                clears,
                views,
                discardedAtLoad,
                implicit,
                (flags & VK_RENDERING_RESUMING_BIT) != 0);
    }

    public Command end() {
        return new End(resolves, discardedAtStore, implicit);
    }

    private record Begin(
            RenderTarget target,
            List<TileTasks.ClearTile> clears,
            List<ImageView> views,
            List<Surface> discarded,
            ImplicitSamples implicit,
            boolean resumes)
            implements Command {
        @Override
        public void execute(Execution execution) {
            execution.beginRendering(implicit.isEmpty() ? target : implicit.replace(target, execution), views);
            for (Surface surface : discarded) {
                execution.observer().surfaceDiscarded(surface);
            }
            for (TileTasks.ClearTile clear : clears) {
                execution.observer().beforeWriting(clear.surface());
                execution.clear(target.area(), clear);
            }
            if (!resumes) {
                implicit.load(target.area(), execution);
            }
        }
    }

    private record End(List<TileTasks.ResolveTile> resolves, List<Surface> discarded, ImplicitSamples implicit)
            implements Command {
        @Override
        public void execute(Execution execution) {
            List<TileTasks.ResolveTile> all = implicit.resolves(execution);
            all.addAll(resolves);
            for (TileTasks.ResolveTile resolve : all) {
                execution.observer().beforeWriting(resolve.to());
            }
            execution.endRendering(List.copyOf(all));
            for (Surface surface : discarded) {
                execution.observer().surfaceDiscarded(surface);
            }
        }
    }
}
