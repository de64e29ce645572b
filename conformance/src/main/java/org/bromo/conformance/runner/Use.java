package org.bromo.conformance.runner;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.conformance.amber.Buffer;
import org.bromo.conformance.amber.Pipeline;
import org.bromo.conformance.client.RenderTarget;

/** One way in which a pipeline uses a buffer, with Vulkan's usage flag for it. */
record Use(Buffer buffer, boolean asImage, int flag, boolean writes) {
    /** By {@code VkDescriptorType}. */
    private static final List<Integer> DESCRIPTOR_FLAGS = List.of(
            0,
            VK_IMAGE_USAGE_SAMPLED_BIT,
            VK_IMAGE_USAGE_SAMPLED_BIT,
            VK_IMAGE_USAGE_STORAGE_BIT,
            VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
            VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT,
            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    static List<Use> of(Pipeline pipeline) {
        List<Use> uses = new ArrayList<>();
        for (Pipeline.Bound bound : pipeline.bindings().values()) {
            int type = bound.type();
            boolean asImage = type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
            // Of the types with a buffer, the odd ones from the storage image on are the writable ones.
            boolean writes = type >= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && type % 2 == 1;
            for (Pipeline.Element element : bound.elements()) {
                Buffer buffer = element.buffer();
                if (buffer != null) {
                    uses.add(new Use(buffer, asImage, DESCRIPTOR_FLAGS.get(type), writes));
                }
            }
        }
        if (pipeline.isGraphics()) {
            for (Pipeline.Target target : pipeline.targets()) {
                int flag = target.role() == RenderTarget.Role.DEPTH_STENCIL
                        ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                        : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
                uses.add(new Use(target.buffer(), true, flag, true));
            }
            pipeline.vertexData()
                    .values()
                    .forEach(data -> uses.add(new Use(data.buffer(), false, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, false)));
            pipeline.indices()
                    .ifPresent(buffer -> uses.add(new Use(buffer, false, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, false)));
        }
        return uses;
    }
}
