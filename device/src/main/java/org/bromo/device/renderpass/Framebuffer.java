package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK12.VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.resources.ImageView;
import org.bromo.device.structs.VkFramebufferCreateInfo;
import org.bromo.device.structs.VkRenderPassAttachmentBeginInfo;
import org.bromo.device.structs.VkRenderPassBeginInfo;
import org.bromo.rasterizer.state.Rect;

/** A {@code VkFramebuffer}: the attachments' views, and the size of the area that can be drawn to. */
public final class Framebuffer extends VulkanObject {
    private final List<ImageView> views;
    private final Rect area;
    private final int layers;

    public Framebuffer(VkFramebufferCreateInfo info) {
        boolean imageless = (info.flags() & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) != 0;
        views = imageless ? List.of() : views(info.pAttachments(), info.attachmentCount());
        area = new Rect(0, 0, info.width(), info.height());
        layers = info.layers();
    }

    private static List<ImageView> views(long handles, int count) {
        List<ImageView> views = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            views.add(Handles.element(handles, i, ImageView.class));
        }
        return views;
    }

    /** An imageless framebuffer gets its attachments when a pass begins. */
    List<ImageView> views(VkRenderPassBeginInfo begin) {
        VkRenderPassAttachmentBeginInfo given = VkRenderPassAttachmentBeginInfo.find(begin);
        return given == null || !views.isEmpty() ? views : views(given.pAttachments(), given.attachmentCount());
    }

    Rect area() {
        return area;
    }

    int layers() {
        return layers;
    }
}
