package org.bromo.device.renderpass;

import java.util.List;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.queue.Note;
import org.bromo.device.resources.ImageView;
import org.jspecify.annotations.Nullable;

/** A {@code VkRenderPass}. It keeps its dependencies only for the sanitizer, because every subpass finishes before the next begins. */
public final class RenderPass extends VulkanObject {
    private final List<Attachment> attachments;
    private final List<Subpass> subpasses;
    private final @Nullable PassDependencies dependencies;

    RenderPass(List<Attachment> attachments, List<Subpass> subpasses, @Nullable PassDependencies dependencies) {
        this.dependencies = dependencies;
        this.attachments = attachments;
        this.subpasses = subpasses;
    }

    /**
     * The aspects of an attachment that are cleared, and those whose load or store is {@code DONT_CARE}. The
     * framebuffer's view says the rest.
     */
    record Attachment(int clearedAspects, int unloadedAspects, int unstoredAspects) {}

    /**
     * A subpass, whose attachments are indices or {@code VK_ATTACHMENT_UNUSED}. {@code resolves} may be empty.
     *
     * @param implicitSamples the samples with which it draws to attachments that have only one
     */
    public record Subpass(
            int viewMask,
            int[] inputs,
            int[] colors,
            int[] resolves,
            int depthStencil,
            DepthResolve depthResolve,
            int implicitSamples) {
        boolean uses(int attachment) {
            return attachment == depthStencil
                    || attachment == depthResolve.attachment()
                    || contains(inputs, attachment)
                    || contains(colors, attachment)
                    || contains(resolves, attachment);
        }

        /** A colour resolve overwrites the whole area, so a clear before it would be wasted. */
        boolean onlyResolvesTo(int attachment) {
            return contains(resolves, attachment) && !contains(inputs, attachment);
        }

        /** Returns the mask of the views that the subpass draws. Without multiview, bit 0 stands for all layers. */
        int views() {
            return viewMask == 0 ? 1 : viewMask;
        }

        private static boolean contains(int[] indices, int wanted) {
            for (int index : indices) {
                if (index == wanted) {
                    return true;
                }
            }
            return false;
        }
    }

    public record DepthResolve(int attachment, int depthMode, int stencilMode) {}

    List<Note> notesBefore(int subpass, List<ImageView> views) {
        return dependencies == null ? List.of() : dependencies.before(subpass, views);
    }

    int attachmentCount() {
        return attachments.size();
    }

    Attachment attachment(int index) {
        return attachments.get(index);
    }

    public Subpass subpass(int index) {
        return subpasses.get(index);
    }

    /**
     * Returns the views in which this subpass is the first to use the attachment, and so loads it (Vulkan, "Render Pass
     * Load Operations").
     */
    int viewsFirstUsed(int attachment, int subpass) {
        int views = subpass(subpass).views();
        for (Subpass earlier : subpasses.subList(0, subpass)) {
            if (earlier.uses(attachment)) {
                views &= ~earlier.views();
            }
        }
        return views;
    }

    boolean isLastUse(int attachment, int subpass) {
        for (Subpass later : subpasses.subList(subpass + 1, subpasses.size())) {
            if (later.uses(attachment)) {
                return false;
            }
        }
        return true;
    }
}
