package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_LOAD_OP_CLEAR;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_LOAD_OP_DONT_CARE;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_STORE_OP_DONT_CARE;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_UNUSED;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_DEPTH_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_STENCIL_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.queue.Note;
import org.bromo.device.renderpass.RenderPass.Attachment;
import org.bromo.device.renderpass.RenderPass.DepthResolve;
import org.bromo.device.renderpass.RenderPass.Subpass;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkAttachmentDescription;
import org.bromo.device.structs.VkAttachmentReference;
import org.bromo.device.structs.VkAttachmentReference2;
import org.bromo.device.structs.VkRenderPassCreateInfo;
import org.bromo.device.structs.VkRenderPassCreateInfo2;
import org.bromo.device.structs.VkRenderPassMultiviewCreateInfo;
import org.bromo.device.structs.VkSubpassDescription;
import org.bromo.device.structs.VkSubpassDescription2;
import org.bromo.device.structs.VkSubpassDescriptionDepthStencilResolve;
import org.bromo.pipeline.format.Format;

/** Builds a {@link RenderPass} from a {@code VkRenderPassCreateInfo} or a {@code VkRenderPassCreateInfo2}. */
public final class RenderPassReader {
    private static final DepthResolve NO_DEPTH_RESOLVE = new DepthResolve(VK_ATTACHMENT_UNUSED, 0, 0);

    private RenderPassReader() {}

    public static RenderPass read(VkRenderPassCreateInfo info) {
        List<Attachment> attachments = new ArrayList<>();
        for (int i = 0; i < info.attachmentCount(); i++) {
            attachments.add(attachment(info.pAttachments(i)));
        }
        VkRenderPassMultiviewCreateInfo multiview = VkRenderPassMultiviewCreateInfo.find(info);
        List<Subpass> subpasses = new ArrayList<>();
        for (int i = 0; i < info.subpassCount(); i++) {
            VkSubpassDescription subpass = info.pSubpasses(i);
            VkAttachmentReference depth = subpass.pDepthStencilAttachment();
            subpasses.add(new Subpass(
                    multiview != null && i < multiview.subpassCount() ? multiview.pViewMasks(i) : 0,
                    indices(subpass.pInputAttachments(), subpass.inputAttachmentCount()),
                    indices(subpass.pColorAttachments(), subpass.colorAttachmentCount()),
                    indices(subpass.pResolveAttachments(), subpass.colorAttachmentCount()),
                    depth.isNull() ? VK_ATTACHMENT_UNUSED : depth.attachment(),
                    NO_DEPTH_RESOLVE,
                    1));
        }
        return new RenderPass(attachments, subpasses, Note.ARE_RECORDED ? new PassDependencies(info) : null);
    }

    public static RenderPass read(VkRenderPassCreateInfo2 info) {
        List<Attachment> attachments = new ArrayList<>();
        for (int i = 0; i < info.attachmentCount(); i++) {
            attachments.add(
                    attachment(new VkAttachmentDescription(info.pAttachments(i).afterHeader())));
        }
        List<Subpass> subpasses = new ArrayList<>();
        for (int i = 0; i < info.subpassCount(); i++) {
            subpasses.add(subpass(info.pSubpasses(i)));
        }
        return new RenderPass(attachments, subpasses, Note.ARE_RECORDED ? new PassDependencies(info) : null);
    }

    private static Subpass subpass(VkSubpassDescription2 subpass) {
        VkSubpassDescriptionDepthStencilResolve resolve = VkSubpassDescriptionDepthStencilResolve.find(subpass);
        return new Subpass(
                subpass.viewMask(),
                indices(subpass.pInputAttachments(), subpass.inputAttachmentCount()),
                indices(subpass.pColorAttachments(), subpass.colorAttachmentCount()),
                indices(subpass.pResolveAttachments(), subpass.colorAttachmentCount()),
                index(subpass.pDepthStencilAttachment()),
                resolve == null
                        ? NO_DEPTH_RESOLVE
                        : new DepthResolve(
                                index(resolve.pDepthStencilResolveAttachment()),
                                resolve.depthResolveMode(),
                                resolve.stencilResolveMode()),
                ImplicitSamples.samplesOf(subpass));
    }

    private static Attachment attachment(VkAttachmentDescription description) {
        Format format = Format.of(description.format());
        int all = format == null ? 0 : format.aspects();
        return new Attachment(
                all & aspects(description.loadOp(), description.stencilLoadOp(), VK_ATTACHMENT_LOAD_OP_CLEAR),
                all & aspects(description.loadOp(), description.stencilLoadOp(), VK_ATTACHMENT_LOAD_OP_DONT_CARE),
                all & aspects(description.storeOp(), description.stencilStoreOp(), VK_ATTACHMENT_STORE_OP_DONT_CARE));
    }

    /** Returns the aspects whose load or store operation is the given one. */
    private static int aspects(int ofOthers, int ofStencil, int operation) {
        return (ofOthers == operation ? VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT : 0)
                | (ofStencil == operation ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    }

    private static int index(VkAttachmentReference2 reference) {
        return reference.isNull() ? VK_ATTACHMENT_UNUSED : reference.attachment();
    }

    private static int[] indices(Struct references, int count) {
        int[] indices = new int[references.isNull() ? 0 : count];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = references instanceof VkAttachmentReference old
                    ? old.at(i).attachment()
                    : ((VkAttachmentReference2) references).at(i).attachment();
        }
        return indices;
    }
}
