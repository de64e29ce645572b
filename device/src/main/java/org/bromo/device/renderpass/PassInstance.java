package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_UNUSED;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_DEPTH_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_STENCIL_BIT;
import static org.lwjgl.vulkan.VK10.VK_SUBPASS_EXTERNAL;
import static org.lwjgl.vulkan.VK12.VK_RESOLVE_MODE_NONE;

import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.queue.Note;
import org.bromo.device.renderpass.RenderPass.Attachment;
import org.bromo.device.renderpass.RenderPass.Subpass;
import org.bromo.device.resources.ImageView;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkRenderPassBeginInfo;
import org.bromo.device.transfer.ClearValues;
import org.bromo.device.transfer.ImageTransfers;
import org.bromo.rasterizer.state.Rect;
import org.jspecify.annotations.Nullable;

/** A render pass that has begun in a command buffer. It gives a rendering for each subpass in turn. */
public final class PassInstance {
    private final RenderPass pass;
    private final List<ImageView> views;
    private final Rect area;
    private final int layers;
    private final int[][] clearValues;
    private int index = -1;

    public PassInstance(VkRenderPassBeginInfo info) {
        pass = Handles.get(info.renderPass(), RenderPass.class);
        Framebuffer framebuffer = Handles.get(info.framebuffer(), Framebuffer.class);
        views = framebuffer.views(info);
        if (views.size() != pass.attachmentCount()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "the render pass has " + pass.attachmentCount() + " attachments, the framebuffer " + views.size());
        }
        area = Rendering.area(info, info.renderArea()).intersect(framebuffer.area());
        layers = framebuffer.layers();
        clearValues = new int[views.size()][ClearValues.WORDS];
        for (int i = 0; i < Math.min(info.clearValueCount(), views.size()); i++) {
            // The clear value of an attachment that is not cleared is ignored, and need not be readable.
            if (pass.attachment(i).clearedAspects() != 0) {
                clearValues[i] = Struct.ints(info.pClearValues(i).address(), ClearValues.WORDS);
            }
        }
    }

    public Rendering nextSubpass() {
        Subpass subpass = pass.subpass(++index);
        Rendering rendering = new Rendering(area, layers, subpass.viewMask(), subpass.implicitSamples());
        for (int i = 0; i < subpass.colors().length; i++) {
            ImageView color = view(subpass.colors()[i]);
            int mode = color == null ? VK_RESOLVE_MODE_NONE : ImageTransfers.colorResolveMode(color.format());
            rendering.attach(color, VK_IMAGE_ASPECT_COLOR_BIT, mode);
            if (color != null && i < subpass.resolves().length) {
                rendering.resolve(color, view(subpass.resolves()[i]), VK_IMAGE_ASPECT_COLOR_BIT, mode);
            }
        }
        ImageView depthStencil = view(subpass.depthStencil());
        ImageView resolved = view(subpass.depthResolve().attachment());
        rendering.attach(
                depthStencil, VK_IMAGE_ASPECT_DEPTH_BIT, subpass.depthResolve().depthMode());
        rendering.attach(
                depthStencil,
                VK_IMAGE_ASPECT_STENCIL_BIT,
                subpass.depthResolve().stencilMode());
        rendering.resolve(
                depthStencil,
                resolved,
                VK_IMAGE_ASPECT_DEPTH_BIT,
                subpass.depthResolve().depthMode());
        rendering.resolve(
                depthStencil,
                resolved,
                VK_IMAGE_ASPECT_STENCIL_BIT,
                subpass.depthResolve().stencilMode());
        for (int i = 0; i < views.size(); i++) {
            if (subpass.uses(i) && !subpass.onlyResolvesTo(i)) {
                load(rendering, subpass, i);
            }
        }
        rendering.setNotes(pass.notesBefore(index, views));
        return rendering;
    }

    /** Returns what the sanitizer must be told when the pass has ended. */
    public List<Note> lastNotes() {
        return pass.notesBefore(VK_SUBPASS_EXTERNAL, views);
    }

    private void load(Rendering rendering, Subpass subpass, int attachment) {
        Attachment description = pass.attachment(attachment);
        int fresh = pass.viewsFirstUsed(attachment, index);
        rendering.discardAtLoad(views.get(attachment), fresh != subpass.views() ? 0 : description.unloadedAspects());
        rendering.discardAtStore(
                views.get(attachment), pass.isLastUse(attachment, index) ? description.unstoredAspects() : 0);
        for (int rest = description.clearedAspects(); rest != 0 && fresh != 0; rest &= rest - 1) {
            int aspect = Integer.lowestOneBit(rest);
            rendering.clear(views.get(attachment), aspect, clearValues[attachment], fresh & subpass.viewMask());
        }
    }

    private @Nullable ImageView view(int attachment) {
        return attachment == VK_ATTACHMENT_UNUSED ? null : views.get(attachment);
    }
}
