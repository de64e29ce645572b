package org.bromo.tools.amber.runner;

import static java.util.Map.entry;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Features;
import org.bromo.tools.shaderc.SpirvInstruction;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Requires of the device what a module declares. The tables follow "Capabilities" and "SPIR-V Extensions" in the Vulkan
 * specification's appendix on the SPIR-V environment.
 */
final class SpirvNeeds {
    private static final String OPERATIONS = "SubgroupSupportedOperations.";
    private static final String INDEXING = "DescriptorIndexingFeatures.";
    private static final String LAYOUT = "ExplicitLayoutFeatures.workgroupMemoryExplicitLayout";

    /** A feature or an extension for each capability that Vulkan 1.1 leaves optional. */
    private static final Map<Integer, String> CAPABILITIES = Map.ofEntries(
            entry(SpvCapabilityGeometry, "geometryShader"),
            entry(SpvCapabilityTessellation, "tessellationShader"),
            entry(SpvCapabilityFloat64, "shaderFloat64"),
            entry(SpvCapabilityInt64, "shaderInt64"),
            entry(SpvCapabilityInt16, "shaderInt16"),
            entry(SpvCapabilityFloat16, "Float16Int8Features.shaderFloat16"),
            entry(SpvCapabilityInt8, "Float16Int8Features.shaderInt8"),
            entry(SpvCapabilityInt64Atomics, "AtomicInt64Features.shaderBufferInt64Atomics"),
            entry(SpvCapabilityImageGatherExtended, "shaderImageGatherExtended"),
            entry(SpvCapabilityStorageImageMultisample, "shaderStorageImageMultisample"),
            entry(SpvCapabilityImageMSArray, "shaderStorageImageMultisample"),
            entry(SpvCapabilityStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"),
            entry(SpvCapabilityStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"),
            entry(SpvCapabilityUniformBufferArrayDynamicIndexing, "shaderUniformBufferArrayDynamicIndexing"),
            entry(SpvCapabilitySampledImageArrayDynamicIndexing, "shaderSampledImageArrayDynamicIndexing"),
            entry(SpvCapabilityStorageBufferArrayDynamicIndexing, "shaderStorageBufferArrayDynamicIndexing"),
            entry(SpvCapabilityStorageImageArrayDynamicIndexing, "shaderStorageImageArrayDynamicIndexing"),
            entry(SpvCapabilityClipDistance, "shaderClipDistance"),
            entry(SpvCapabilityCullDistance, "shaderCullDistance"),
            entry(SpvCapabilityImageCubeArray, "imageCubeArray"),
            entry(SpvCapabilitySampledCubeArray, "imageCubeArray"),
            entry(SpvCapabilitySampleRateShading, "sampleRateShading"),
            entry(SpvCapabilityInterpolationFunction, "sampleRateShading"),
            entry(SpvCapabilitySparseResidency, "shaderResourceResidency"),
            entry(SpvCapabilityMinLod, "shaderResourceMinLod"),
            entry(SpvCapabilityMultiViewport, "multiViewport"),
            entry(SpvCapabilityShaderLayer, "VK_EXT_shader_viewport_index_layer"),
            entry(SpvCapabilityShaderViewportIndex, "VK_EXT_shader_viewport_index_layer"),
            entry(SpvCapabilityDrawParameters, "ShaderDrawParametersFeatures.shaderDrawParameters"),
            entry(SpvCapabilityMultiView, "MultiviewFeatures.multiview"),
            entry(SpvCapabilityStorageBuffer16BitAccess, "Storage16BitFeatures.storageBuffer16BitAccess"),
            entry(SpvCapabilityStorageUniform16, "Storage16BitFeatures.uniformAndStorageBuffer16BitAccess"),
            entry(SpvCapabilityStoragePushConstant16, "Storage16BitFeatures.storagePushConstant16"),
            entry(SpvCapabilityStorageInputOutput16, "Storage16BitFeatures.storageInputOutput16"),
            entry(SpvCapabilityStorageBuffer8BitAccess, "Storage8BitFeatures.storageBuffer8BitAccess"),
            entry(
                    SpvCapabilityUniformAndStorageBuffer8BitAccess,
                    "Storage8BitFeatures.uniformAndStorageBuffer8BitAccess"),
            entry(SpvCapabilityStoragePushConstant8, "Storage8BitFeatures.storagePushConstant8"),
            entry(SpvCapabilityVariablePointersStorageBuffer, "VariablePointerFeatures.variablePointersStorageBuffer"),
            entry(SpvCapabilityVariablePointers, "VariablePointerFeatures.variablePointers"),
            entry(SpvCapabilityVulkanMemoryModel, "VulkanMemoryModelFeatures.vulkanMemoryModel"),
            entry(SpvCapabilityVulkanMemoryModelDeviceScope, "VulkanMemoryModelFeatures.vulkanMemoryModelDeviceScope"),
            entry(SpvCapabilityPhysicalStorageBufferAddresses, "BufferDeviceAddressFeatures.bufferDeviceAddress"),
            entry(SpvCapabilityDemoteToHelperInvocation, "DemoteFeatures.shaderDemoteToHelperInvocation"),
            entry(SpvCapabilityDotProduct, "IntegerDotProductFeatures.shaderIntegerDotProduct"),
            entry(SpvCapabilityAtomicFloat32AddEXT, "AtomicFloatFeatures.shaderBufferFloat32AtomicAdd"),
            entry(SpvCapabilityAtomicFloat64AddEXT, "AtomicFloatFeatures.shaderBufferFloat64AtomicAdd"),
            entry(SpvCapabilityInt64ImageEXT, "ImageAtomicInt64Features.shaderImageInt64Atomics"),
            entry(SpvCapabilityTransformFeedback, "VK_EXT_transform_feedback"),
            entry(SpvCapabilityShaderNonUniform, "VK_EXT_descriptor_indexing"),
            entry(SpvCapabilityRuntimeDescriptorArray, INDEXING + "runtimeDescriptorArray"),
            entry(
                    SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
                    INDEXING + "shaderUniformTexelBufferArrayDynamicIndexing"),
            entry(
                    SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
                    INDEXING + "shaderStorageTexelBufferArrayDynamicIndexing"),
            entry(
                    SpvCapabilityUniformBufferArrayNonUniformIndexing,
                    INDEXING + "shaderUniformBufferArrayNonUniformIndexing"),
            entry(
                    SpvCapabilitySampledImageArrayNonUniformIndexing,
                    INDEXING + "shaderSampledImageArrayNonUniformIndexing"),
            entry(
                    SpvCapabilityStorageBufferArrayNonUniformIndexing,
                    INDEXING + "shaderStorageBufferArrayNonUniformIndexing"),
            entry(
                    SpvCapabilityStorageImageArrayNonUniformIndexing,
                    INDEXING + "shaderStorageImageArrayNonUniformIndexing"),
            entry(
                    SpvCapabilityUniformTexelBufferArrayNonUniformIndexing,
                    INDEXING + "shaderUniformTexelBufferArrayNonUniformIndexing"),
            entry(
                    SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
                    INDEXING + "shaderStorageTexelBufferArrayNonUniformIndexing"),
            entry(SpvCapabilityGroupNonUniform, OPERATIONS + "basic"),
            entry(SpvCapabilityGroupNonUniformVote, OPERATIONS + "vote"),
            entry(SpvCapabilityGroupNonUniformArithmetic, OPERATIONS + "arithmetic"),
            entry(SpvCapabilityGroupNonUniformBallot, OPERATIONS + "ballot"),
            entry(SpvCapabilityGroupNonUniformShuffle, OPERATIONS + "shuffle"),
            entry(SpvCapabilityGroupNonUniformShuffleRelative, OPERATIONS + "shuffleRelative"),
            entry(SpvCapabilityGroupNonUniformClustered, OPERATIONS + "clustered"),
            entry(SpvCapabilityGroupNonUniformQuad, OPERATIONS + "quad"),
            entry(SpvCapabilityWorkgroupMemoryExplicitLayoutKHR, LAYOUT),
            entry(SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR, LAYOUT + "8BitAccess"),
            entry(SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR, LAYOUT + "16BitAccess"));

    /** The Vulkan extensions whose names do not follow from the SPIR-V extension's. */
    private static final Map<String, String> RENAMED = Map.ofEntries(
            entry("SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"),
            entry("SPV_KHR_physical_storage_buffer", "VK_KHR_buffer_device_address"),
            entry("SPV_EXT_physical_storage_buffer", "VK_KHR_buffer_device_address"),
            entry("SPV_KHR_no_integer_wrap_decoration", "VK_KHR_spirv_1_4"),
            entry("SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"),
            entry("SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"),
            entry("SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline"),
            entry("SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1"),
            entry("SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"),
            entry("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"),
            entry("SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"),
            entry("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"));

    /** The float controls, in the order of their execution modes, which begin at DenormPreserve. */
    private static final List<String> FLOAT_CONTROLS = List.of(
            "DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve", "RoundingModeRTE", "RoundingModeRTZ");

    /** These extensions only relax rules, so no declaration in a module shows that it relies on them. */
    private static final List<String> RELAXATIONS = List.of(
            "VK_EXT_scalar_block_layout",
            "VK_KHR_uniform_buffer_standard_layout",
            "VK_KHR_shader_subgroup_extended_types");

    private SpirvNeeds() {}

    static void require(int[] module, Features features) {
        int version = TargetEnvironment.of(module).spirvMinor();
        int vulkan = features.driver().minorVersion();
        if (version == 4) {
            features.requireExtension("VK_KHR_spirv_1_4");
        } else if (version > 4 && vulkan < version - 3) {
            throw Failure.unsupported("Vulkan 1." + (version - 3) + ", which SPIR-V 1." + version + " needs");
        }
        RELAXATIONS.forEach(features::enableIfSupported);
        SpirvInstruction.split(module)
                .forEach(instruction -> need(instruction, features).ifPresent(name -> {
                    if (name.startsWith("VK_")) {
                        features.requireExtension(name);
                    } else {
                        features.require(name);
                    }
                }));
    }

    private static Optional<String> need(SpirvInstruction instruction, Features features) {
        return Optional.ofNullable(
                switch (instruction.opcode()) {
                    case SpvOpCapability -> CAPABILITIES.get(instruction.operand(0));
                    case SpvOpExtension -> extension(instruction.string(0), features);
                    case SpvOpExecutionMode, SpvOpExecutionModeId -> mode(instruction);
                    case SpvOpVariable ->
                        instruction.operand(2) == SpvStorageClassWorkgroup && instruction.size() > 3
                                ? "ZeroInitializeWorkgroupMemoryFeatures.shaderZeroInitializeWorkgroupMemory"
                                : null;
                    default -> null;
                });
    }

    private static String extension(String name, Features features) {
        String plain = name.replaceFirst("^SPV_", "VK_");
        String ofShaders = name.replaceFirst("^SPV_([A-Z]+)_(shader_)?", "VK_$1_shader_");
        if (!plain.startsWith("VK_")) {
            throw Failure.badInput("unknown SPIR-V extension '" + name + "'");
        }
        return RENAMED.getOrDefault(name, features.knows(plain) ? plain : ofShaders);
    }

    private static @Nullable String mode(SpirvInstruction instruction) {
        int control = instruction.operand(1) - SpvExecutionModeDenormPreserve;
        if (control >= 0 && control < FLOAT_CONTROLS.size()) {
            return "FloatControlsProperties.shader" + FLOAT_CONTROLS.get(control) + "Float" + instruction.operand(2);
        }
        return instruction.operand(1) == SpvExecutionModeLocalSizeId ? "Maintenance4Features.maintenance4" : null;
    }
}
