package org.bromo.device.renderpass;

import java.util.List;
import org.bromo.device.handles.VulkanObject;

/** Dependencies are not kept: every subpass finishes before the next begins. */
public final class RenderPass extends VulkanObject {
    private final List<Attachment> attachments;
    private final List<Subpass> subpasses;

    RenderPass(List<Attachment> attachments, List<Subpass> subpasses) {
        this.attachments = attachments;
        this.subpasses = subpasses;
    }

    /** The framebuffer's view says the rest. */
    record Attachment(int clearedAspects, int unloadedAspects, int unstoredAspects) {}

    /** Attachments are indices, or {@code VK_ATTACHMENT_UNUSED}. {@code resolves} may be empty. */
    public record Subpass(
            int viewMask, int[] inputs, int[] colors, int[] resolves, int depthStencil, DepthResolve depthResolve) {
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

        /** The layers that the subpass touches, where bit 0 stands for all of them without multiview. */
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

    int attachmentCount() {
        return attachments.size();
    }

    Attachment attachment(int index) {
        return attachments.get(index);
    }

    public Subpass subpass(int index) {
        return subpasses.get(index);
    }

    /** The views in which this subpass is the first to use the attachment, and so performs its load operation. */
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
