package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_MESH_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_TASK_BIT_EXT;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import java.util.Locale;

/**
 * The table of shader stages. Code that treats stages differently asks for a column of this table, not for a particular
 * stage. The graphics stages are listed in the order in which a draw passes through them.
 */
public enum Stage {
    VERTEX(SpvExecutionModelVertex, VK_SHADER_STAGE_VERTEX_BIT, Trait.ATTRIBUTES, Trait.FEEDS_RASTERIZER),
    TESSELLATION_CONTROL(
            SpvExecutionModelTessellationControl,
            VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
            Trait.ARRAYED_INPUTS,
            Trait.PATCHES,
            Trait.SHARED_OUTPUTS),
    TESSELLATION_EVALUATION(
            SpvExecutionModelTessellationEvaluation,
            VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
            Trait.ARRAYED_INPUTS,
            Trait.PATCHES,
            Trait.FEEDS_RASTERIZER),
    GEOMETRY(SpvExecutionModelGeometry, VK_SHADER_STAGE_GEOMETRY_BIT, Trait.ARRAYED_INPUTS, Trait.FEEDS_RASTERIZER),
    TASK(SpvExecutionModelTaskEXT, VK_SHADER_STAGE_TASK_BIT_EXT, Trait.WORKGROUPS),
    MESH(
            SpvExecutionModelMeshEXT,
            VK_SHADER_STAGE_MESH_BIT_EXT,
            Trait.WORKGROUPS,
            Trait.SHARED_OUTPUTS,
            Trait.FEEDS_RASTERIZER),
    FRAGMENT(SpvExecutionModelFragment, VK_SHADER_STAGE_FRAGMENT_BIT, Trait.FRAGMENTS),
    COMPUTE(SpvExecutionModelGLCompute, VK_SHADER_STAGE_COMPUTE_BIT, Trait.WORKGROUPS),
    RAY_GENERATION(SpvExecutionModelRayGenerationKHR, VK_SHADER_STAGE_RAYGEN_BIT_KHR, Trait.RAY_TRACING),
    INTERSECTION(
            SpvExecutionModelIntersectionKHR,
            VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
            Trait.RAY_TRACING,
            Trait.RAY,
            Trait.HIT),
    ANY_HIT(SpvExecutionModelAnyHitKHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, Trait.RAY_TRACING, Trait.RAY, Trait.HIT),
    CLOSEST_HIT(
            SpvExecutionModelClosestHitKHR,
            VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
            Trait.RAY_TRACING,
            Trait.RAY,
            Trait.HIT),
    MISS(SpvExecutionModelMissKHR, VK_SHADER_STAGE_MISS_BIT_KHR, Trait.RAY_TRACING, Trait.RAY),
    CALLABLE(SpvExecutionModelCallableKHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR, Trait.RAY_TRACING);

    /** The columns that hold a yes or a no. The accessor of each says what it means. */
    private enum Trait {
        ATTRIBUTES,
        ARRAYED_INPUTS,
        PATCHES,
        SHARED_OUTPUTS,
        FEEDS_RASTERIZER,
        FRAGMENTS,
        WORKGROUPS,
        RAY_TRACING,
        RAY,
        HIT
    }

    /** All stages in the table's order. Unlike {@code values()}, it is not copied for each use. */
    public static final List<Stage> ALL = List.of(values());

    private final int executionModel;
    private final int vulkanBit;
    private final boolean readsAttributes;
    private final boolean hasArrayedInputs;
    private final boolean shadesPatches;
    private final boolean sharesOutputs;
    private final boolean feedsRasterizer;
    private final boolean shadesFragments;
    private final boolean hasWorkgroups;
    private final boolean isRayTracing;
    private final boolean hasRay;
    private final boolean hasHit;

    Stage(int executionModel, int vulkanBit, Trait... traits) {
        this.executionModel = executionModel;
        this.vulkanBit = vulkanBit;
        List<Trait> has = List.of(traits);
        readsAttributes = has.contains(Trait.ATTRIBUTES);
        hasArrayedInputs = has.contains(Trait.ARRAYED_INPUTS);
        shadesPatches = has.contains(Trait.PATCHES);
        sharesOutputs = has.contains(Trait.SHARED_OUTPUTS);
        feedsRasterizer = has.contains(Trait.FEEDS_RASTERIZER);
        shadesFragments = has.contains(Trait.FRAGMENTS);
        hasWorkgroups = has.contains(Trait.WORKGROUPS);
        isRayTracing = has.contains(Trait.RAY_TRACING);
        hasRay = has.contains(Trait.RAY);
        hasHit = has.contains(Trait.HIT);
    }

    /** Returns the stage of a {@code VkShaderStageFlagBits}, or throws {@link SpirvException} if it has no row. */
    public static Stage ofVulkanBit(int bit) {
        for (Stage stage : ALL) {
            if (stage.vulkanBit == bit) {
                return stage;
            }
        }
        throw SpirvException.unsupported("shader stage 0x" + Integer.toHexString(bit));
    }

    static Stage ofExecutionModel(int model) {
        for (Stage stage : ALL) {
            if (stage.executionModel == model) {
                return stage;
            }
        }
        throw SpirvException.unsupported("execution model " + Integer.toUnsignedString(model));
    }

    /** The stage's number in SPIR-V's "Execution Model". */
    public int executionModel() {
        return executionModel;
    }

    /** The stage's {@code VkShaderStageFlagBits}. */
    public int vulkanBit() {
        return vulkanBit;
    }

    /**
     * The stage's place in {@link #ALL}, for arrays that are indexed by stage. It means nothing to Vulkan or SPIR-V.
     */
    @SuppressWarnings("EnumOrdinal")
    public int index() {
        return ordinal();
    }

    /** Whether the stage's inputs are vertex attributes, which come from vertex buffers. */
    public boolean readsAttributes() {
        return readsAttributes;
    }

    /** Whether the stage's inputs are arrays with an element for each vertex of a primitive or a patch. */
    public boolean hasArrayedInputs() {
        return hasArrayedInputs;
    }

    /** Whether the stage is one of the two around the tessellator. */
    public boolean shadesPatches() {
        return shadesPatches;
    }

    /** Whether invocations form groups that read and write one set of outputs, which therefore lies in shared memory. */
    public boolean sharesOutputs() {
        return sharesOutputs;
    }

    /** Whether a variable of a storage class lies in the memory that a group of this stage's invocations shares. */
    public boolean shares(int storageClass) {
        return switch (storageClass) {
            case SpvStorageClassWorkgroup -> true;
            case SpvStorageClassOutput -> sharesOutputs;
            case SpvStorageClassTaskPayloadWorkgroupEXT -> this == TASK;
            default -> false;
        };
    }

    /** Whether the stage can be the last before rasterization, so that its outputs make vertices with positions. */
    public boolean feedsRasterizer() {
        return feedsRasterizer;
    }

    /** Whether the stage runs on quads of fragments, and so has interpolated inputs, derivatives and helpers. */
    public boolean shadesFragments() {
        return shadesFragments;
    }

    /** Whether the stage's invocations form workgroups, which have shared memory and barriers. */
    public boolean hasWorkgroups() {
        return hasWorkgroups;
    }

    /** Whether the stage is one of a ray tracing pipeline. */
    public boolean isRayTracing() {
        return isRayTracing;
    }

    /** Whether each invocation serves one traced ray, which its built-ins describe. */
    public boolean hasRay() {
        return hasRay;
    }

    /** Whether each invocation is about one primitive that its ray has met. */
    public boolean hasHit() {
        return hasHit;
    }

    /** Returns the stage's name as messages spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
