package org.bromo.tools.amber.runner;

import static org.bromo.tools.client.Driver.checkLimit;
import static org.bromo.tools.client.StateField.*;
import static org.lwjgl.vulkan.VK13.*;

import java.util.stream.Stream;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.ScriptPipeline.Attached;
import org.bromo.tools.amber.ScriptRays;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Driver;
import org.bromo.tools.client.Features;
import org.bromo.tools.client.OffscreenTarget;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.StateValues;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;

/** Checks a script against a device's features, formats and limits, before anything runs. */
final class DeviceNeeds {
    private final CompiledScript program;
    private final Script script;
    private final Driver driver;
    private final VkPhysicalDeviceLimits limits;
    private final Features features;

    private DeviceNeeds(CompiledScript program, Driver driver) {
        this.program = program;
        this.driver = driver;
        script = program.script();
        limits = driver.limits();
        features = new Features(driver);
    }

    /** Returns the features that the device must be created with. */
    static Features of(CompiledScript program, Driver driver) {
        DeviceNeeds needs = new DeviceNeeds(program, driver);
        Script script = program.script();
        script.requirements().forEach(each -> script.at(each.line(), () -> needs.require(each)));
        script.pipelines().forEach(each -> script.at(each.line(), () -> needs.require(each)));
        script.statements().forEach(each -> script.at(each.line(), () -> needs.require(each)));
        return needs.features;
    }

    private void require(Script.Requirement requirement) {
        switch (requirement.need()) {
            case DEVICE_FEATURE, DEVICE_PROPERTY -> features.require(requirement.name());
            case DEVICE_EXTENSION -> features.requireExtension(requirement.name());
            case INSTANCE_EXTENSION -> {}
        }
    }

    private void require(ScriptPipeline pipeline) {
        for (Attached use : pipeline.attached()) {
            script.at(use.shader().line(), () -> SpirvNeeds.require(program.module(use), features));
            script.at(use.line(), () -> requireSubgroups(use));
        }
        pipeline.bindings().values().forEach(bound -> script.at(bound.line(), () -> require(bound)));
        pipeline.rays().ifPresent(this::require);
        if (!pipeline.isGraphics()) {
            return;
        }
        pipeline.vertexData().values().forEach(data -> script.at(data.line(), () -> require(data.attribute())));
        requireIf(
                pipeline.indices().filter(each -> each.type().size() == 1).isPresent(),
                "IndexTypeUint8Features.indexTypeUint8");
        StateValues settings = pipeline.settings();
        requireIf(settings.on(POLYGON_MODE), "fillModeNonSolid");
        requireIf(settings.on(DEPTH_CLAMP), "depthClamp");
        requireIf(settings.on(BIAS_CLAMP), "depthBiasClamp");
        requireIf(settings.on(DEPTH_BOUNDS_TEST), "depthBounds");
        requireIf(settings.on(LOGIC), "logicOp");
        requireIf(settings.real(LINE_WIDTH) != 1, "wideLines");
        requireViewport(settings);
        if (settings.on(BLEND)) {
            requireBlending(pipeline);
        }
    }

    private void require(ScriptRays rays) {
        requireStructures();
        checkLimit(
                rays.options().recursionDepth(), features.rayTracing().maxRayRecursionDepth(), "maxRayRecursionDepth");
        if (rays.isLibrary()) {
            features.requireExtension("VK_KHR_pipeline_library");
        }
    }

    private void requireStructures() {
        features.require("AccelerationStructureFeaturesKHR.accelerationStructure");
        features.require("BufferDeviceAddressFeatures.bufferDeviceAddress");
        features.requireExtension("VK_EXT_descriptor_indexing");
    }

    private void requireIf(boolean needed, String feature) {
        if (needed) {
            features.require(feature);
        }
    }

    private void requireSubgroups(Attached use) {
        requireIf(
                (use.flags() & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT) != 0,
                "SubgroupSizeControl.subgroupSizeControl");
        requireIf(
                (use.flags() & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0,
                "SubgroupSizeControl.computeFullSubgroups");
        int size = subgroupSize(use, features);
        if (size != 0) {
            var sizes = features.subgroupSizes();
            if (size < sizes.minSubgroupSize()
                    || size > sizes.maxSubgroupSize()
                    || (sizes.requiredSubgroupSizeStages() & use.stage().vulkanBit()) == 0) {
                throw Failure.unsupported("a required subgroup size of " + size + " in this stage");
            }
        }
    }

    static int subgroupSize(Attached use, Features features) {
        return switch (use.subgroupSize()) {
            case Attached.SMALLEST_SUBGROUP -> features.subgroupSizes().minSubgroupSize();
            case Attached.LARGEST_SUBGROUP -> features.subgroupSizes().maxSubgroupSize();
            default -> use.subgroupSize();
        };
    }

    private void requireViewport(StateValues settings) {
        checkLimit((long) settings.real(VIEWPORT_WIDTH), limits.maxViewportDimensions(0), "maxViewportDimensions");
        checkLimit(
                (long) Math.abs(settings.real(VIEWPORT_HEIGHT)),
                limits.maxViewportDimensions(1),
                "maxViewportDimensions");
        if (Stream.of(MIN_DEPTH, MAX_DEPTH).map(settings::real).anyMatch(depth -> depth < 0 || depth > 1)) {
            features.requireExtension("VK_EXT_depth_range_unrestricted");
        }
    }

    private void requireBlending(ScriptPipeline pipeline) {
        StateValues settings = pipeline.settings();
        requireIf(
                Stream.of(SRC_COLOR_FACTOR, DST_COLOR_FACTOR, SRC_ALPHA_FACTOR, DST_ALPHA_FACTOR)
                        .anyMatch(factor -> settings.integer(factor) >= VK_BLEND_FACTOR_SRC1_COLOR),
                "dualSrcBlend");
        if (Math.max(settings.integer(COLOR_OP), settings.integer(ALPHA_OP)) > VK_BLEND_OP_MAX) {
            features.requireExtension("VK_EXT_blend_operation_advanced");
        }
        for (ScriptPipeline.Target target : pipeline.targets(OffscreenTarget.Role.COLOR)) {
            ElementType type = target.buffer().type();
            int abilities = driver.formatProperties(type.format()).optimalTilingFeatures();
            if ((abilities & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) == 0) {
                throw Failure.unsupported("blending in " + type.name());
            }
        }
    }

    private void require(Pipelines.Attribute attribute) {
        checkLimit(attribute.location() + 1L, limits.maxVertexInputAttributes(), "maxVertexInputAttributes");
        checkLimit(attribute.offset(), limits.maxVertexInputAttributeOffset(), "maxVertexInputAttributeOffset");
        checkLimit(attribute.stride(), limits.maxVertexInputBindingStride(), "maxVertexInputBindingStride");
        if ((driver.formatProperties(attribute.format()).bufferFeatures() & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
            throw Failure.unsupported("this format for vertex data");
        }
    }

    private void require(ScriptPipeline.Bound bound) {
        for (ScriptPipeline.Element element : bound.elements()) {
            if (element.structure() != null) {
                requireStructures();
            }
            StateValues sampler = element.sampler();
            if (sampler != null
                    && Stream.of(ADDRESS_MODE_U, ADDRESS_MODE_V, ADDRESS_MODE_W)
                            .anyMatch(mode -> sampler.integer(mode) == VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE)) {
                features.requireExtension("VK_KHR_sampler_mirror_clamp_to_edge");
            }
            ScriptBuffer buffer = element.buffer();
            if (buffer != null) {
                requireBuffer(bound.type(), element, buffer);
            }
        }
    }

    private void requireBuffer(int type, ScriptPipeline.Element element, ScriptBuffer buffer) {
        switch (type) {
            case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ->
                requireTexels(buffer, VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT, "uniform");
            case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ->
                requireTexels(buffer, VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT, "storage");
            case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC -> {
                checkLimit(range(element, buffer), limits.maxUniformBufferRange(), "maxUniformBufferRange");
                requireAlignment(element, limits.minUniformBufferOffsetAlignment());
            }
            case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC -> {
                checkLimit(range(element, buffer), limits.maxStorageBufferRange(), "maxStorageBufferRange");
                requireAlignment(element, limits.minStorageBufferOffsetAlignment());
            }
            default ->
                requireIf(
                        type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                && buffer.shape().samples() > 1,
                        "shaderStorageImageMultisample");
        }
    }

    /** The bytes that a descriptor covers. With a dynamic offset, Vulkan's whole size would leave the buffer. */
    static int range(ScriptPipeline.Element element, ScriptBuffer buffer) {
        return element.range() > 0 ? element.range() : buffer.size() - element.offset() - element.dynamicOffset();
    }

    private void requireTexels(ScriptBuffer buffer, int ability, String use) {
        if ((driver.formatProperties(buffer.type().format()).bufferFeatures() & ability) == 0) {
            throw Failure.unsupported(use + " texel buffers of " + buffer.type().name());
        }
        checkLimit(buffer.elements(), limits.maxTexelBufferElements(), "maxTexelBufferElements");
    }

    private static void requireAlignment(ScriptPipeline.Element element, long alignment) {
        if (element.offset() % alignment != 0 || element.dynamicOffset() % alignment != 0) {
            throw Failure.unsupported("buffer offsets that are no multiple of " + alignment);
        }
    }

    private void require(ScriptCommand command) {
        if (command instanceof ScriptCommand.Dispatch dispatch) {
            int[] counts = {dispatch.x(), dispatch.y(), dispatch.z()};
            for (int axis = 0; axis < counts.length; axis++) {
                checkLimit(counts[axis], limits.maxComputeWorkGroupCount(axis), "maxComputeWorkGroupCount");
            }
        } else if (command instanceof ScriptCommand.TraceRays trace) {
            double launches = (double) trace.x() * trace.y() * trace.z();
            checkLimit(
                    (long) launches,
                    features.rayTracing().maxRayDispatchInvocationCount(),
                    "maxRayDispatchInvocationCount");
        } else if (command instanceof ScriptCommand.DrawArray draw) {
            requireIf(
                    draw.topology() >= VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY
                            && draw.topology() != VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
                    "geometryShader");
        }
    }
}
