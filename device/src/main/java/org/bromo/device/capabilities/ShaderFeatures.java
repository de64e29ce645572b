package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.*;
import static org.bromo.device.capabilities.FeatureSet.core;
import static org.bromo.device.capabilities.FeatureSet.extension;
import static org.lwjgl.vulkan.VK12.*;

import java.util.List;
import org.lwjgl.vulkan.KHRShaderSubgroupRotate;

/** The rows of the capability table for what a shader may contain. */
final class ShaderFeatures {
    /** The default subgroup size, which the library replaces with {@code BROMO_SUBGROUP_SIZE}. */
    private static final int SUBGROUP_SIZE = 8;

    private static final int SMALLEST_SUBGROUP = 4;
    private static final int STAGES = DeviceLimits.GRAPHICS_STAGES | VK_SHADER_STAGE_COMPUTE_BIT;
    private static final int SUBGROUP_OPERATIONS = VK_SUBGROUP_FEATURE_BASIC_BIT
            | VK_SUBGROUP_FEATURE_VOTE_BIT
            | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT
            | VK_SUBGROUP_FEATURE_BALLOT_BIT
            | VK_SUBGROUP_FEATURE_SHUFFLE_BIT
            | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT
            | VK_SUBGROUP_FEATURE_CLUSTERED_BIT
            | VK_SUBGROUP_FEATURE_QUAD_BIT
            | KHRShaderSubgroupRotate.VK_SUBGROUP_FEATURE_ROTATE_BIT_KHR
            | KHRShaderSubgroupRotate.VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT_KHR;

    private ShaderFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                core().features("Features", """
                        vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderFloat64 shaderInt64 shaderInt16
                        """),
                core().features("Vulkan12Features", "subgroupBroadcastDynamicId")
                        .properties("SubgroupProperties")
                        .with("subgroupSize", SUBGROUP_SIZE)
                        .with("supportedStages", STAGES | DeviceLimits.RAY_TRACING_STAGES)
                        .with("supportedOperations", SUBGROUP_OPERATIONS)
                        .with("quadOperationsInAllStages", true),
                extension("EXT_scalar_block_layout", 1).features("ScalarBlockLayoutFeatures", "scalarBlockLayout"),
                extension("EXT_shader_atomic_float", 1).features("ShaderAtomicFloatFeaturesEXT", """
                        shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics
                        shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd
                        shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd shaderImageFloat32Atomics
                        shaderImageFloat32AtomicAdd sparseImageFloat32Atomics sparseImageFloat32AtomicAdd
                        """),
                extension("EXT_shader_atomic_float2", 1).features("ShaderAtomicFloat2FeaturesEXT", """
                        shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax shaderSharedFloat32AtomicMinMax
                        shaderSharedFloat64AtomicMinMax shaderImageFloat32AtomicMinMax sparseImageFloat32AtomicMinMax
                        """),
                extension("EXT_shader_demote_to_helper_invocation", 1)
                        .features("ShaderDemoteToHelperInvocationFeatures", "shaderDemoteToHelperInvocation"),
                extension("EXT_shader_image_atomic_int64", 1)
                        .features(
                                "ShaderImageAtomicInt64FeaturesEXT", "shaderImageInt64Atomics sparseImageInt64Atomics"),
                extension("EXT_shader_replicated_composites", 1)
                        .features("ShaderReplicatedCompositesFeaturesEXT", "shaderReplicatedComposites"),
                extension("EXT_shader_subgroup_ballot", 1),
                extension("EXT_shader_subgroup_vote", 1),
                extension("EXT_subgroup_size_control", 2)
                        .features("SubgroupSizeControlFeatures", "subgroupSizeControl computeFullSubgroups")
                        .properties("SubgroupSizeControlProperties")
                        .with("minSubgroupSize maxSubgroupSize", SUBGROUP_SIZE)
                        .with("maxComputeWorkgroupSubgroups", WORKGROUP_INVOCATIONS / SMALLEST_SUBGROUP)
                        .with("requiredSubgroupSizeStages", STAGES),
                extension("GOOGLE_decorate_string", 1),
                extension("GOOGLE_hlsl_functionality1", 1),
                extension("GOOGLE_user_type", 1),
                extension("KHR_16bit_storage", 1).features("16BitStorageFeatures", """
                        storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16
                        storageInputOutput16
                        """),
                extension("KHR_8bit_storage", 1).features("8BitStorageFeatures", """
                        storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8
                        """),
                extension("KHR_compute_shader_derivatives", 1)
                        .features(
                                "ComputeShaderDerivativesFeaturesKHR",
                                "computeDerivativeGroupQuads computeDerivativeGroupLinear")
                        .properties("ComputeShaderDerivativesPropertiesKHR")
                        .with("meshAndTaskShaderDerivatives", true),
                extension("KHR_cooperative_matrix", 2)
                        .features(
                                "CooperativeMatrixFeaturesKHR", "cooperativeMatrix cooperativeMatrixRobustBufferAccess")
                        .properties("CooperativeMatrixPropertiesKHR")
                        .with("cooperativeMatrixSupportedStages", VK_SHADER_STAGE_COMPUTE_BIT),
                extension("KHR_relaxed_block_layout", 1),
                extension("KHR_shader_atomic_int64", 1)
                        .features("ShaderAtomicInt64Features", "shaderBufferInt64Atomics shaderSharedInt64Atomics"),
                extension("KHR_shader_clock", 1).features("ShaderClockFeaturesKHR", "shaderSubgroupClock"),
                extension("KHR_shader_expect_assume", 1)
                        .features("ShaderExpectAssumeFeaturesKHR", "shaderExpectAssume"),
                extension("KHR_shader_float16_int8", 1)
                        .features("ShaderFloat16Int8Features", "shaderFloat16 shaderInt8"),
                floatControls(),
                extension("KHR_shader_float_controls2", 1)
                        .features("ShaderFloatControls2FeaturesKHR", "shaderFloatControls2"),
                extension("KHR_shader_integer_dot_product", 1)
                        .features("ShaderIntegerDotProductFeatures", "shaderIntegerDotProduct")
                        .properties("ShaderIntegerDotProductProperties"),
                extension("KHR_shader_maximal_reconvergence", 1)
                        .features("ShaderMaximalReconvergenceFeaturesKHR", "shaderMaximalReconvergence"),
                extension("KHR_shader_non_semantic_info", 1),
                extension("KHR_shader_quad_control", 1).features("ShaderQuadControlFeaturesKHR", "shaderQuadControl"),
                extension("KHR_shader_relaxed_extended_instruction", 1)
                        .features("ShaderRelaxedExtendedInstructionFeaturesKHR", "shaderRelaxedExtendedInstruction"),
                extension("KHR_shader_subgroup_extended_types", 1)
                        .features("ShaderSubgroupExtendedTypesFeatures", "shaderSubgroupExtendedTypes"),
                extension("KHR_shader_subgroup_rotate", 2).features("ShaderSubgroupRotateFeaturesKHR", """
                        shaderSubgroupRotate shaderSubgroupRotateClustered
                        """),
                extension("KHR_shader_subgroup_uniform_control_flow", 1)
                        .features("ShaderSubgroupUniformControlFlowFeaturesKHR", "shaderSubgroupUniformControlFlow"),
                extension("KHR_shader_terminate_invocation", 1)
                        .features("ShaderTerminateInvocationFeatures", "shaderTerminateInvocation"),
                extension("KHR_spirv_1_4", 1),
                extension("KHR_storage_buffer_storage_class", 1),
                extension("KHR_uniform_buffer_standard_layout", 1)
                        .features("UniformBufferStandardLayoutFeatures", "uniformBufferStandardLayout"),
                extension("KHR_variable_pointers", 1)
                        .features("VariablePointersFeatures", "variablePointersStorageBuffer variablePointers"),
                extension("KHR_vulkan_memory_model", 3).features("VulkanMemoryModelFeatures", """
                        vulkanMemoryModel vulkanMemoryModelDeviceScope vulkanMemoryModelAvailabilityVisibilityChains
                        """),
                extension("KHR_workgroup_memory_explicit_layout", 1)
                        .features("WorkgroupMemoryExplicitLayoutFeaturesKHR", """
                                workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout
                                workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess
                                """),
                extension("KHR_zero_initialize_workgroup_memory", 1)
                        .features("ZeroInitializeWorkgroupMemoryFeatures", "shaderZeroInitializeWorkgroupMemory"));
    }

    /** The JVM's arithmetic is IEEE 754's, at every width, and has no other mode. */
    private static FeatureSet floatControls() {
        return extension("KHR_shader_float_controls", 4)
                .properties("FloatControlsProperties")
                .with("denormBehaviorIndependence roundingModeIndependence", VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
                .with("""
                        shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32
                        shaderSignedZeroInfNanPreserveFloat64 shaderDenormPreserveFloat16 shaderDenormPreserveFloat32
                        shaderDenormPreserveFloat64 shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32
                        shaderRoundingModeRTEFloat64
                        """, true);
    }
}
