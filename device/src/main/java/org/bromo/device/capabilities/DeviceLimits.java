package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_MESH_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_TASK_BIT_EXT;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.*;
import static org.lwjgl.vulkan.VK10.*;

/**
 * The limits that the driver's own code enforces (Vulkan, "Limits"). They are constants, so using one loads no class.
 */
public final class DeviceLimits {
    public static final int IMAGE_SIZE = 16384;
    public static final int IMAGE_SIZE_3D = 2048;
    public static final int IMAGE_LAYERS = 2048;
    public static final int SAMPLE_COUNTS =
            VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT | VK_SAMPLE_COUNT_8_BIT;

    /** Generated code addresses a buffer or an image with 32-bit offsets. */
    public static final long ALLOCATION_BYTES = 1L << 31;

    public static final long HEAP_BYTES = 8L << 30;
    public static final long SPARSE_BYTES = 64L << 30;
    public static final int ALLOCATIONS = 65535;
    public static final int BUFFER_RANGE = 1 << 30;
    public static final int BUFFER_ALIGNMENT = 16;
    public static final int TEXEL_BUFFER_ELEMENTS = 1 << 27;

    public static final int DESCRIPTORS = 1 << 20;
    public static final int PUSH_DESCRIPTORS = 32;
    public static final int DESCRIPTOR_BUFFERS = 32;
    public static final int EMBEDDED_SAMPLERS = 2048;
    public static final int INLINE_BLOCK_BYTES = 4096;

    /** The {@code VkShaderStageFlags} of the stages that a graphics pipeline may have. */
    public static final int GRAPHICS_STAGES =
            VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;

    public static final int RAY_TRACING_STAGES = VK_SHADER_STAGE_RAYGEN_BIT_KHR
            | VK_SHADER_STAGE_INTERSECTION_BIT_KHR
            | VK_SHADER_STAGE_ANY_HIT_BIT_KHR
            | VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR
            | VK_SHADER_STAGE_MISS_BIT_KHR
            | VK_SHADER_STAGE_CALLABLE_BIT_KHR;

    public static final int VERTEX_BINDINGS = 32;
    public static final int VERTEX_ATTRIBUTES = 32;
    public static final int COLOR_ATTACHMENTS = 8;
    public static final int VIEWPORTS = 16;
    public static final int VIEWS = 16;

    public static final int WORKGROUP_INVOCATIONS = 1024;
    public static final int WORKGROUPS_AN_AXIS = 65535;
    public static final int SHARED_MEMORY_BYTES = 64 << 10;

    public static final int INDIRECT_TOKENS = 128;
    public static final int EXECUTION_SET_MEMBERS = 1 << 20;

    /** This is Vulkan's least {@code maxPrimitiveCount}. The size of an allocation limits a structure sooner. */
    public static final int STRUCTURE_PRIMITIVES = (1 << 29) - 1;

    private DeviceLimits() {}
}
