package org.bromo.tools.client;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkAttachmentDescription;
import org.lwjgl.vulkan.VkAttachmentReference;
import org.lwjgl.vulkan.VkClearAttachment;
import org.lwjgl.vulkan.VkClearRect;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkFramebufferCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkRenderPassBeginInfo;
import org.lwjgl.vulkan.VkRenderPassCreateInfo;
import org.lwjgl.vulkan.VkSubpassDescription;

/** A render pass of one subpass that loads and stores everything, with its framebuffer. */
public final class OffscreenTarget {
    public enum Role {
        COLOR,
        RESOLVE,
        DEPTH_STENCIL
    }

    /** One level of an image. A resolve target has the location of its source. */
    public record Attachment(Role role, int location, DeviceImage image, int level) {}

    private final List<Attachment> attachments;
    private final int colorCount;
    private final ImageShape size;
    private final long renderPass;
    private final long framebuffer;

    /** The first attachment gives the size and the sample count, and must not be a resolve target. */
    public OffscreenTarget(LogicalDevice device, List<Attachment> attachments) {
        this.attachments = attachments;
        size = attachments.getFirst().image.shape().level(attachments.getFirst().level);
        colorCount = attachments.stream()
                .filter(each -> each.role == Role.COLOR)
                .mapToInt(each -> each.location + 1)
                .max()
                .orElse(0);
        VkPhysicalDeviceLimits limits = device.driver().limits();
        Driver.checkLimit(colorCount, limits.maxColorAttachments(), "maxColorAttachments");
        Driver.checkLimit(size.width(), limits.maxFramebufferWidth(), "maxFramebufferWidth");
        Driver.checkLimit(size.height(), limits.maxFramebufferHeight(), "maxFramebufferHeight");
        try (MemoryStack stack = stackPush()) {
            renderPass = device.create(VK10::vkCreateRenderPass, describe(stack), VK10::vkDestroyRenderPass);
            long[] views = attachments.stream()
                    .mapToLong(each -> each.image.view(each.image.shape().aspects(), each.level, 1))
                    .toArray();
            var info = VkFramebufferCreateInfo.calloc(stack)
                    .sType$Default()
                    .renderPass(renderPass)
                    .pAttachments(stack.longs(views))
                    .width(size.width())
                    .height(size.height())
                    .layers(1);
            framebuffer = device.create(VK10::vkCreateFramebuffer, info, VK10::vkDestroyFramebuffer);
        }
    }

    private VkRenderPassCreateInfo describe(MemoryStack stack) {
        var descriptions = VkAttachmentDescription.calloc(attachments.size(), stack);
        for (int i = 0; i < attachments.size(); i++) {
            ImageShape shape = attachments.get(i).image.shape();
            descriptions
                    .get(i)
                    .format(shape.format())
                    .samples(shape.samples())
                    .initialLayout(VK_IMAGE_LAYOUT_GENERAL)
                    .finalLayout(VK_IMAGE_LAYOUT_GENERAL);
        }
        var subpass = VkSubpassDescription.calloc(1, stack)
                .colorAttachmentCount(colorCount)
                .pColorAttachments(references(stack, Role.COLOR, colorCount));
        if (has(Role.RESOLVE)) {
            subpass.pResolveAttachments(references(stack, Role.RESOLVE, colorCount));
        }
        if (has(Role.DEPTH_STENCIL)) {
            subpass.pDepthStencilAttachment(
                    references(stack, Role.DEPTH_STENCIL, 1).get(0));
        }
        return VkRenderPassCreateInfo.calloc(stack)
                .sType$Default()
                .pAttachments(descriptions)
                .pSubpasses(subpass);
    }

    private boolean has(Role role) {
        return attachments.stream().anyMatch(each -> each.role == role);
    }

    private VkAttachmentReference.Buffer references(MemoryStack stack, Role role, int count) {
        var references = VkAttachmentReference.calloc(count, stack);
        references.forEach(each -> each.set(VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL));
        for (int i = 0; i < attachments.size(); i++) {
            if (attachments.get(i).role == role) {
                references.get(attachments.get(i).location).attachment(i);
            }
        }
        return references;
    }

    long renderPass() {
        return renderPass;
    }

    int colorCount() {
        return colorCount;
    }

    ImageShape size() {
        return size;
    }

    /** Records {@code body} inside the render pass. */
    public void render(VkCommandBuffer commands, Runnable body) {
        try (MemoryStack stack = stackPush()) {
            var begin = VkRenderPassBeginInfo.calloc(stack)
                    .sType$Default()
                    .renderPass(renderPass)
                    .framebuffer(framebuffer);
            begin.renderArea().extent().set(size.width(), size.height());
            vkCmdBeginRenderPass(commands, begin, VK_SUBPASS_CONTENTS_INLINE);
        }
        body.run();
        vkCmdEndRenderPass(commands);
    }

    /** Clears every attachment, inside the render pass. */
    public void clear(VkCommandBuffer commands, float[] color, float depth, int stencil) {
        for (Attachment attachment : attachments) {
            try (MemoryStack stack = stackPush()) {
                var clear = VkClearAttachment.calloc(1, stack)
                        .aspectMask(attachment.image.shape().aspects())
                        .colorAttachment(attachment.location);
                if (attachment.role == Role.DEPTH_STENCIL) {
                    clear.clearValue().depthStencil().set(depth, stencil);
                } else {
                    clear.clearValue().color().float32().put(color);
                }
                var area = VkClearRect.calloc(1, stack).layerCount(1);
                area.rect().extent().set(size.width(), size.height());
                if (attachment.role != Role.RESOLVE) {
                    vkCmdClearAttachments(commands, clear, area);
                }
            }
        }
    }
}
