package org.bromo.device.capabilities;

import java.util.ArrayList;
import java.util.List;

/**
 * Everything that Bromo offers, as plain data. The build turns it into the answers that the shared library gives before
 * a JVM has started, so the running driver never loads this class.
 */
public final class Capabilities {
    public static final int API_VERSION = 1 << 22 | 1 << 12;

    /** Each name with its revision. */
    private static final String EXTENSIONS = """
            VK_EXT_4444_formats 1
            VK_EXT_border_color_swizzle 1
            VK_EXT_custom_border_color 12
            VK_EXT_descriptor_indexing 2
            VK_EXT_extended_dynamic_state 1
            VK_EXT_extended_dynamic_state2 1
            VK_EXT_host_query_reset 1
            VK_EXT_image_robustness 1
            VK_EXT_inline_uniform_block 1
            VK_EXT_non_seamless_cube_map 1
            VK_EXT_pipeline_creation_cache_control 3
            VK_EXT_pipeline_creation_feedback 1
            VK_EXT_primitive_topology_list_restart 1
            VK_EXT_private_data 1
            VK_EXT_sampler_filter_minmax 2
            VK_EXT_scalar_block_layout 1
            VK_EXT_separate_stencil_usage 1
            VK_EXT_shader_atomic_float 1
            VK_EXT_shader_atomic_float2 1
            VK_EXT_shader_demote_to_helper_invocation 1
            VK_EXT_shader_image_atomic_int64 1
            VK_EXT_shader_replicated_composites 1
            VK_EXT_shader_stencil_export 1
            VK_EXT_shader_subgroup_ballot 1
            VK_EXT_shader_subgroup_vote 1
            VK_EXT_shader_viewport_index_layer 1
            VK_EXT_subgroup_size_control 2
            VK_EXT_texel_buffer_alignment 1
            VK_EXT_tooling_info 1
            VK_KHR_16bit_storage 1
            VK_KHR_8bit_storage 1
            VK_KHR_bind_memory2 1
            VK_KHR_buffer_device_address 1
            VK_KHR_copy_commands2 1
            VK_KHR_create_renderpass2 1
            VK_KHR_dedicated_allocation 3
            VK_KHR_depth_stencil_resolve 1
            VK_KHR_descriptor_update_template 1
            VK_KHR_device_group 4
            VK_KHR_draw_indirect_count 1
            VK_KHR_driver_properties 1
            VK_KHR_dynamic_rendering 1
            VK_KHR_external_fence 1
            VK_KHR_external_memory 1
            VK_KHR_external_semaphore 1
            VK_KHR_format_feature_flags2 2
            VK_KHR_get_memory_requirements2 1
            VK_KHR_image_format_list 1
            VK_KHR_imageless_framebuffer 1
            VK_KHR_maintenance1 2
            VK_KHR_maintenance2 1
            VK_KHR_maintenance3 1
            VK_KHR_maintenance4 2
            VK_KHR_multiview 1
            VK_KHR_relaxed_block_layout 1
            VK_KHR_sampler_mirror_clamp_to_edge 3
            VK_KHR_separate_depth_stencil_layouts 1
            VK_KHR_shader_atomic_int64 1
            VK_KHR_shader_draw_parameters 1
            VK_KHR_shader_expect_assume 1
            VK_KHR_shader_float16_int8 1
            VK_KHR_shader_float_controls 4
            VK_KHR_shader_float_controls2 1
            VK_KHR_shader_integer_dot_product 1
            VK_KHR_shader_maximal_reconvergence 1
            VK_KHR_shader_non_semantic_info 1
            VK_KHR_shader_relaxed_extended_instruction 1
            VK_KHR_shader_subgroup_extended_types 1
            VK_KHR_shader_subgroup_rotate 2
            VK_KHR_shader_subgroup_uniform_control_flow 1
            VK_KHR_shader_terminate_invocation 1
            VK_KHR_spirv_1_4 1
            VK_KHR_storage_buffer_storage_class 1
            VK_KHR_swapchain 70
            VK_KHR_synchronization2 1
            VK_KHR_timeline_semaphore 2
            VK_KHR_uniform_buffer_standard_layout 1
            VK_KHR_variable_pointers 1
            VK_KHR_vulkan_memory_model 3
            VK_KHR_workgroup_memory_explicit_layout 1
            VK_KHR_zero_initialize_workgroup_memory 1
            """;

    private static final String CORE_FEATURES = """
            robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend sampleRateShading dualSrcBlend
            logicOp multiDrawIndirect drawIndirectFirstInstance depthClamp depthBiasClamp fillModeNonSolid depthBounds
            wideLines largePoints alphaToOne multiViewport samplerAnisotropy occlusionQueryPrecise
            vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderImageGatherExtended
            shaderStorageImageExtendedFormats shaderStorageImageMultisample shaderStorageImageReadWithoutFormat
            shaderStorageImageWriteWithoutFormat shaderUniformBufferArrayDynamicIndexing
            shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing
            shaderStorageImageArrayDynamicIndexing shaderClipDistance shaderCullDistance shaderFloat64 shaderInt64
            shaderInt16 shaderResourceMinLod variableMultisampleRate inheritedQueries textureCompressionBC
            textureCompressionETC2
            """;

    private static final String DESCRIPTOR_INDEXING = """
            shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing
            shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing
            shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing
            shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing
            shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing
            descriptorBindingUniformBufferUpdateAfterBind descriptorBindingSampledImageUpdateAfterBind
            descriptorBindingStorageImageUpdateAfterBind descriptorBindingStorageBufferUpdateAfterBind
            descriptorBindingUniformTexelBufferUpdateAfterBind descriptorBindingStorageTexelBufferUpdateAfterBind
            descriptorBindingUpdateUnusedWhilePending descriptorBindingPartiallyBound
            descriptorBindingVariableDescriptorCount runtimeDescriptorArray
            """;

    private Capabilities() {}

    public record Extension(String name, int revision) {}

    public static List<Extension> extensions() {
        List<Extension> extensions = new ArrayList<>();
        for (String line : EXTENSIONS.lines().toList()) {
            String[] words = line.split(" ", -1);
            extensions.add(new Extension(words[0], Integer.parseInt(words[1])));
        }
        return extensions;
    }

    /** Every feature structure that Bromo knows, with the members that are true. */
    public static List<StructValues> features() {
        return List.of(
                offer("Features", CORE_FEATURES),
                offer("16BitStorageFeatures", """
                        storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16
                        storageInputOutput16
                        """),
                offer("4444FormatsFeaturesEXT", "formatA4R4G4B4 formatA4B4G4R4"),
                offer("8BitStorageFeatures", """
                        storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8
                        """),
                offer("BorderColorSwizzleFeaturesEXT", "borderColorSwizzle borderColorSwizzleFromImage"),
                offer("BufferDeviceAddressFeatures", "bufferDeviceAddress"),
                offer("CustomBorderColorFeaturesEXT", "customBorderColors customBorderColorWithoutFormat"),
                offer("DescriptorIndexingFeatures", DESCRIPTOR_INDEXING),
                offer("DynamicRenderingFeatures", "dynamicRendering"),
                offer("ExtendedDynamicStateFeaturesEXT", "extendedDynamicState"),
                offer("ExtendedDynamicState2FeaturesEXT", "extendedDynamicState2 extendedDynamicState2LogicOp"),
                offer("HostQueryResetFeatures", "hostQueryReset"),
                offer("ImageRobustnessFeatures", "robustImageAccess"),
                offer("ImagelessFramebufferFeatures", "imagelessFramebuffer"),
                offer("InlineUniformBlockFeatures", """
                        inlineUniformBlock descriptorBindingInlineUniformBlockUpdateAfterBind
                        """),
                offer("Maintenance4Features", "maintenance4"),
                offer("MultiviewFeatures", "multiview"),
                offer("NonSeamlessCubeMapFeaturesEXT", "nonSeamlessCubeMap"),
                offer("PipelineCreationCacheControlFeatures", "pipelineCreationCacheControl"),
                offer("PrimitiveTopologyListRestartFeaturesEXT", "primitiveTopologyListRestart"),
                offer("PrivateDataFeatures", "privateData"),
                offer("ProtectedMemoryFeatures", ""),
                offer("SamplerYcbcrConversionFeatures", ""),
                offer("ScalarBlockLayoutFeatures", "scalarBlockLayout"),
                offer("SeparateDepthStencilLayoutsFeatures", "separateDepthStencilLayouts"),
                offer("ShaderAtomicFloatFeaturesEXT", """
                        shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics
                        shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd
                        shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd shaderImageFloat32Atomics
                        shaderImageFloat32AtomicAdd
                        """),
                offer("ShaderAtomicFloat2FeaturesEXT", """
                        shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax shaderSharedFloat32AtomicMinMax
                        shaderSharedFloat64AtomicMinMax shaderImageFloat32AtomicMinMax
                        """),
                offer("ShaderAtomicInt64Features", "shaderBufferInt64Atomics shaderSharedInt64Atomics"),
                offer("ShaderDemoteToHelperInvocationFeatures", "shaderDemoteToHelperInvocation"),
                offer("ShaderDrawParametersFeatures", "shaderDrawParameters"),
                offer("ShaderExpectAssumeFeaturesKHR", "shaderExpectAssume"),
                offer("ShaderFloat16Int8Features", "shaderFloat16 shaderInt8"),
                offer("ShaderFloatControls2FeaturesKHR", "shaderFloatControls2"),
                offer("ShaderImageAtomicInt64FeaturesEXT", "shaderImageInt64Atomics"),
                offer("ShaderIntegerDotProductFeatures", "shaderIntegerDotProduct"),
                offer("ShaderMaximalReconvergenceFeaturesKHR", "shaderMaximalReconvergence"),
                offer("ShaderRelaxedExtendedInstructionFeaturesKHR", "shaderRelaxedExtendedInstruction"),
                offer("ShaderReplicatedCompositesFeaturesEXT", "shaderReplicatedComposites"),
                offer("ShaderSubgroupExtendedTypesFeatures", "shaderSubgroupExtendedTypes"),
                offer("ShaderSubgroupRotateFeaturesKHR", "shaderSubgroupRotate shaderSubgroupRotateClustered"),
                offer("ShaderSubgroupUniformControlFlowFeaturesKHR", "shaderSubgroupUniformControlFlow"),
                offer("ShaderTerminateInvocationFeatures", "shaderTerminateInvocation"),
                offer("SubgroupSizeControlFeatures", "subgroupSizeControl computeFullSubgroups"),
                offer("Synchronization2Features", "synchronization2"),
                offer("TexelBufferAlignmentFeaturesEXT", "texelBufferAlignment"),
                offer("TimelineSemaphoreFeatures", "timelineSemaphore"),
                offer("UniformBufferStandardLayoutFeatures", "uniformBufferStandardLayout"),
                offer("VariablePointersFeatures", "variablePointersStorageBuffer variablePointers"),
                offer("VulkanMemoryModelFeatures", """
                        vulkanMemoryModel vulkanMemoryModelDeviceScope vulkanMemoryModelAvailabilityVisibilityChains
                        """),
                offer("WorkgroupMemoryExplicitLayoutFeaturesKHR", """
                        workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout
                        workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess
                        """),
                offer("ZeroInitializeWorkgroupMemoryFeatures", "shaderZeroInitializeWorkgroupMemory"));
    }

    private static StructValues offer(String struct, String features) {
        return StructValues.of("VkPhysicalDevice" + struct).withAll(features, true);
    }

    public static List<StructValues> properties() {
        return Properties.all();
    }
}
