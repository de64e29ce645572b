package org.bromo.tools.amber.runner;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.client.OffscreenTarget;

/** One way in which a pipeline uses a buffer, with Vulkan's usage flag for it. */
record BufferUse(ScriptBuffer buffer, boolean asImage, int flag, boolean writes) {
    /** The usage flag that each {@code VkDescriptorType} needs. */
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

    static List<BufferUse> of(ScriptPipeline pipeline) {
        List<BufferUse> uses = new ArrayList<>();
        for (ScriptPipeline.Bound bound : pipeline.bindings().values()) {
            int type = bound.type();
            boolean asImage = type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
            // From the storage image on, the descriptor types with odd numbers are the writable ones.
            boolean writes = type >= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && type % 2 == 1;
            for (ScriptPipeline.Element element : bound.elements()) {
                ScriptBuffer buffer = element.buffer();
                if (buffer != null) {
                    uses.add(new BufferUse(buffer, asImage, DESCRIPTOR_FLAGS.get(type), writes));
                }
            }
        }
        if (pipeline.isGraphics()) {
            for (ScriptPipeline.Target target : pipeline.targets()) {
                int flag = target.role() == OffscreenTarget.Role.DEPTH_STENCIL
                        ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                        : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
                uses.add(new BufferUse(target.buffer(), true, flag, true));
            }
            pipeline.vertexData()
                    .values()
                    .forEach(data ->
                            uses.add(new BufferUse(data.buffer(), false, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, false)));
            pipeline.indices()
                    .ifPresent(
                            buffer -> uses.add(new BufferUse(buffer, false, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, false)));
        }
        return uses;
    }
}
