package org.bromo.device.hazards;

import static org.lwjgl.vulkan.EXTConditionalRendering.VK_PIPELINE_STAGE_CONDITIONAL_RENDERING_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_PIPELINE_STAGE_TASK_SHADER_BIT_EXT;
import static org.lwjgl.vulkan.EXTTransformFeedback.VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT;
import static org.lwjgl.vulkan.KHRRayTracingMaintenance1.VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_COPY_BIT_KHR;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_BLIT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_CLEAR_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_COPY_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_HOST_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_RESOLVE_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT;

import java.util.List;

/** Sets of {@code VkPipelineStageFlags2}, and the logical order of stages (Vulkan, "Pipeline Stages"). */
public final class Stages {
    public static final long ALL = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    public static final long FRAGMENT_TESTS =
            VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;

    private static final long TOP = VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT;
    private static final long BOTTOM = VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT;
    private static final long INDIRECT = VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
    private static final long CONDITION = VK_PIPELINE_STAGE_CONDITIONAL_RENDERING_BIT_EXT;

    private static final long TRANSFERS = VK_PIPELINE_STAGE_2_COPY_BIT
            | VK_PIPELINE_STAGE_2_BLIT_BIT
            | VK_PIPELINE_STAGE_2_RESOLVE_BIT
            | VK_PIPELINE_STAGE_2_CLEAR_BIT
            | VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_COPY_BIT_KHR;

    private static final long VERTEX_INPUT =
            VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT;

    private static final long PRE_RASTERIZATION = VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT
            | VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT
            | VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT
            | VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT
            | VK_PIPELINE_STAGE_TASK_SHADER_BIT_EXT
            | VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT;

    private static final long GRAPHICS = CONDITION
            | INDIRECT
            | VERTEX_INPUT
            | PRE_RASTERIZATION
            | VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT
            | FRAGMENT_TESTS
            | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT
            | VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;

    /** The stages of each kind of pipeline, in their logical order. */
    private static final long[][] PIPELINES = {
        {
            CONDITION | INDIRECT,
            VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT,
            VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT,
            VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT,
            VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT,
            VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT,
            VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT,
            VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT,
            VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT,
            VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
            VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
            VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT
        },
        {
            CONDITION | INDIRECT,
            VK_PIPELINE_STAGE_TASK_SHADER_BIT_EXT,
            VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT,
            VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT,
            VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
            VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
            VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT
        },
        {CONDITION | INDIRECT, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT},
        {INDIRECT, VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR}
    };

    /** A flag that both versions of Vulkan's barriers have, and the stages that it stands for. */
    private record Name(String text, long stages) {}

    private static final List<Name> NAMES = List.of(
            new Name("CONDITIONAL_RENDERING", CONDITION),
            new Name("DRAW_INDIRECT", INDIRECT),
            new Name("VERTEX_INPUT", VERTEX_INPUT),
            new Name("VERTEX_SHADER", VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT),
            new Name("TESSELLATION_CONTROL_SHADER", VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT),
            new Name("TESSELLATION_EVALUATION_SHADER", VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT),
            new Name("GEOMETRY_SHADER", VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT),
            new Name("TASK_SHADER", VK_PIPELINE_STAGE_TASK_SHADER_BIT_EXT),
            new Name("MESH_SHADER", VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT),
            new Name("TRANSFORM_FEEDBACK", VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT),
            new Name("FRAGMENT_SHADER", VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT),
            new Name("COLOR_ATTACHMENT_OUTPUT", VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT),
            new Name("EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS", FRAGMENT_TESTS),
            new Name("COMPUTE_SHADER", VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT),
            new Name("RAY_TRACING_SHADER", VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR),
            new Name("TRANSFER", TRANSFERS));

    private Stages() {}

    /** Adds the stages for which the flags of groups stand. */
    static long expanded(long flags) {
        return flags
                | ((flags & ALL) != 0 ? ~VK_PIPELINE_STAGE_2_HOST_BIT : 0)
                | ((flags & VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT) != 0 ? GRAPHICS : 0)
                | ((flags & VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT) != 0 ? TRANSFERS : 0)
                | ((flags & VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT) != 0 ? VERTEX_INPUT : 0)
                | ((flags & VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT) != 0 ? PRE_RASTERIZATION : 0);
    }

    /** Returns the stages that a source mask waits for. */
    static long andEarlier(long flags) {
        long stages = expanded((flags & BOTTOM) != 0 ? flags | ALL : flags);
        long scope = stages | TOP;
        for (long[] pipeline : PIPELINES) {
            long before = 0;
            for (long stage : pipeline) {
                scope |= (stages & stage) != 0 ? before : 0;
                before |= stage;
            }
        }
        return scope;
    }

    /** Returns the stages that a destination mask holds back. */
    static long andLater(long flags) {
        long stages = expanded((flags & TOP) != 0 ? flags | ALL : flags);
        long scope = stages | BOTTOM;
        for (long[] pipeline : PIPELINES) {
            boolean reached = false;
            for (long stage : pipeline) {
                scope |= reached ? stage : 0;
                reached |= (stages & stage) != 0;
            }
        }
        return scope;
    }

    /** Returns the name of the flag that covers an access in any of these stages. */
    public static String name(long stages) {
        return NAMES.stream()
                .filter(name -> (name.stages & stages) != 0)
                .map(Name::text)
                .findFirst()
                .orElse("ALL_COMMANDS");
    }
}
