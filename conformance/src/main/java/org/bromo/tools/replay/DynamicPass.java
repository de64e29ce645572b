package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK13.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.tools.replay.Pass.Phase;

/** A rendering that {@code vkCmdBeginRendering} began with this {@code VkRenderingInfo}. */
record DynamicPass(Structure info) implements Pass {
    private static final Map<String, Integer> ASPECTS = new TreeMap<>(Map.of(
            "pColorAttachments", VK_IMAGE_ASPECT_COLOR_BIT,
            "pDepthAttachment", VK_IMAGE_ASPECT_DEPTH_BIT,
            "pStencilAttachment", VK_IMAGE_ASPECT_STENCIL_BIT));

    @Override
    public List<Attachment> attachments() {
        boolean loads = (info.integer("flags") & VK_RENDERING_RESUMING_BIT) == 0;
        boolean resolves = (info.integer("flags") & VK_RENDERING_SUSPENDING_BIT) == 0;
        List<Attachment> all = new ArrayList<>();
        ASPECTS.forEach((member, aspect) -> {
            int location = 0;
            for (Structure each : info.list(member)) {
                all.add(new Attachment(
                        aspect,
                        location++,
                        each.number("imageView"),
                        loads && each.integer("loadOp") == VK_ATTACHMENT_LOAD_OP_CLEAR,
                        resolves && each.on("resolveMode") ? each.number("resolveImageView") : 0));
            }
        });
        all.removeIf(each -> each.view() == 0);
        return all;
    }

    @Override
    public Structure area() {
        return info.get("renderArea");
    }

    @Override
    public boolean isLayered() {
        return info.on("viewMask") || info.integer("layerCount") > 1;
    }

    @Override
    public Structure begin(Phase phase, Structure area) {
        Structure changed = info.with("pNext", null).with("flags", 0).with("renderArea", area);
        for (String member : ASPECTS.keySet()) {
            changed = changed.with(
                    member,
                    info.list(member).stream().map(each -> in(phase, each)).toList());
        }
        return Structure.of("vkCmdBeginRendering").with("pRenderingInfo", changed);
    }

    private static Structure in(Phase phase, Structure attachment) {
        boolean clears = phase == Phase.CLEAR && attachment.integer("loadOp") == VK_ATTACHMENT_LOAD_OP_CLEAR;
        return attachment
                .with("loadOp", clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD)
                .with("storeOp", VK_ATTACHMENT_STORE_OP_STORE)
                .with("resolveMode", phase == Phase.RESOLVE ? attachment.integer("resolveMode") : 0);
    }

    @Override
    public Structure end() {
        return Structure.of("vkCmdEndRendering");
    }
}
