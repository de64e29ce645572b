package org.bromo.pipeline.shadow;

import static org.lwjgl.vulkan.EXTBlendOperationAdvanced.VK_ACCESS_COLOR_ATTACHMENT_READ_NONCOHERENT_BIT_EXT;
import static org.lwjgl.vulkan.EXTConditionalRendering.VK_ACCESS_CONDITIONAL_RENDERING_READ_BIT_EXT;
import static org.lwjgl.vulkan.EXTTransformFeedback.VK_ACCESS_TRANSFORM_FEEDBACK_WRITE_BIT_EXT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_INDEX_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_MEMORY_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_MEMORY_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_SHADER_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_SHADER_SAMPLED_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_SHADER_STORAGE_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_SHADER_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_TRANSFER_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_TRANSFER_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_UNIFORM_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT;

import org.jspecify.annotations.Nullable;

/** The ways of touching memory, with the {@code VkAccessFlags2} of which any one covers each. */
public enum AccessType {
    INDIRECT_COMMAND_READ(VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT, 0),
    CONDITIONAL_RENDERING_READ(VK_ACCESS_CONDITIONAL_RENDERING_READ_BIT_EXT, 0),
    INDEX_READ(VK_ACCESS_2_INDEX_READ_BIT, 0),
    VERTEX_ATTRIBUTE_READ(VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT, 0),
    UNIFORM_READ(VK_ACCESS_2_UNIFORM_READ_BIT, 0),
    INPUT_ATTACHMENT_READ(VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT, 0),
    SAMPLED_READ("SHADER_READ", VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_SAMPLED_READ_BIT, 0),
    SHADER_READ(VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT, 0),
    SHADER_WRITE(0, VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT),
    SHADER_UPDATE(
            "SHADER_READ | SHADER_WRITE",
            VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT,
            VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT),
    TRANSFORM_FEEDBACK_WRITE(0, VK_ACCESS_TRANSFORM_FEEDBACK_WRITE_BIT_EXT),
    COLOR_ATTACHMENT_READ(
            VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_NONCOHERENT_BIT_EXT, 0),
    COLOR_ATTACHMENT_WRITE(0, VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT),
    DEPTH_STENCIL_ATTACHMENT_READ(VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT, 0),
    DEPTH_STENCIL_ATTACHMENT_WRITE(0, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT),

    /** Vulkan counts a resolve of depth as a write of colour. GPUs differ, so either flag is accepted. */
    DEPTH_RESOLVE(
            "COLOR_ATTACHMENT_WRITE",
            0,
            VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT),

    TRANSFER_READ(VK_ACCESS_2_TRANSFER_READ_BIT, 0),
    TRANSFER_WRITE(0, VK_ACCESS_2_TRANSFER_WRITE_BIT),

    /** A transition writes between the two scopes of its barrier, and needs no flag of its own. */
    LAYOUT_TRANSITION("NONE", 0, VK_ACCESS_2_MEMORY_WRITE_BIT);

    /** The flags that make earlier writes visible to the access. They are zero if it does not read. */
    public final long readFlags;

    /** The flags that make the access's own writes available. They are zero if it does not write. */
    public final long writeFlags;

    private final @Nullable String label;

    AccessType(long read, long write) {
        this(null, read, write);
    }

    AccessType(@Nullable String label, long read, long write) {
        this.label = label;
        readFlags = read == 0 ? 0 : read | VK_ACCESS_2_MEMORY_READ_BIT;
        writeFlags = write == 0 ? 0 : write | VK_ACCESS_2_MEMORY_WRITE_BIT;
    }

    public boolean reads() {
        return readFlags != 0;
    }

    public boolean writes() {
        return writeFlags != 0;
    }

    /** Returns the name of the flag that both versions of Vulkan's barriers have for it. */
    public String flagName() {
        return label != null ? label : name();
    }
}
