package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.*;
import static org.bromo.device.capabilities.FeatureSet.core;
import static org.bromo.device.capabilities.FeatureSet.extension;
import static org.lwjgl.vulkan.EXTDeviceGeneratedCommands.*;
import static org.lwjgl.vulkan.VK12.*;

import java.util.Collections;
import java.util.List;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.VertexRecord;

/** The rows of the capability table for graphics state, draws, render passes and queries. */
final class DrawingFeatures {
    private static final int STENCIL_RESOLVES =
            VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT;

    private static final int PAYLOAD_BYTES = 16 << 10;

    private static final String DYNAMIC_STATE_3 = """
            extendedDynamicState3DepthClampEnable extendedDynamicState3PolygonMode
            extendedDynamicState3RasterizationSamples extendedDynamicState3SampleMask
            extendedDynamicState3AlphaToCoverageEnable extendedDynamicState3AlphaToOneEnable
            extendedDynamicState3LogicOpEnable extendedDynamicState3ColorBlendEnable
            extendedDynamicState3ColorBlendEquation extendedDynamicState3ColorWriteMask
            extendedDynamicState3DepthClipEnable extendedDynamicState3DepthClipNegativeOneToOne
            extendedDynamicState3ProvokingVertexMode extendedDynamicState3LineRasterizationMode
            extendedDynamicState3LineStippleEnable extendedDynamicState3ColorBlendAdvanced
            extendedDynamicState3RasterizationStream extendedDynamicState3TessellationDomainOrigin
            extendedDynamicState3SampleLocationsEnable
            """;

    private DrawingFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                core().features("Features", """
                        fullDrawIndexUint32 independentBlend sampleRateShading dualSrcBlend logicOp multiDrawIndirect
                        drawIndirectFirstInstance depthClamp depthBiasClamp fillModeNonSolid depthBounds wideLines
                        largePoints alphaToOne multiViewport occlusionQueryPrecise shaderClipDistance
                        shaderCullDistance variableMultisampleRate inheritedQueries pipelineStatisticsQuery
                        geometryShader tessellationShader shaderTessellationAndGeometryPointSize
                        """),
                core().properties("Vulkan12Properties").with("framebufferIntegerColorSampleCounts", SAMPLE_COUNTS),
                extension("EXT_attachment_feedback_loop_dynamic_state", 1)
                        .features(
                                "AttachmentFeedbackLoopDynamicStateFeaturesEXT", "attachmentFeedbackLoopDynamicState"),
                extension("EXT_attachment_feedback_loop_layout", 2)
                        .features("AttachmentFeedbackLoopLayoutFeaturesEXT", "attachmentFeedbackLoopLayout"),
                extension("EXT_blend_operation_advanced", 2)
                        .features("BlendOperationAdvancedFeaturesEXT", "advancedBlendCoherentOperations")
                        .properties("BlendOperationAdvancedPropertiesEXT")
                        .with("advancedBlendMaxColorAttachments", COLOR_ATTACHMENTS)
                        .with("""
                                advancedBlendIndependentBlend advancedBlendNonPremultipliedSrcColor
                                advancedBlendNonPremultipliedDstColor advancedBlendCorrelatedOverlap
                                advancedBlendAllOperations
                                """, true),
                extension("EXT_color_write_enable", 1).features("ColorWriteEnableFeaturesEXT", "colorWriteEnable"),
                extension("EXT_conditional_rendering", 2)
                        .features(
                                "ConditionalRenderingFeaturesEXT",
                                "conditionalRendering inheritedConditionalRendering"),
                extension("EXT_depth_bias_control", 1).features("DepthBiasControlFeaturesEXT", """
                        depthBiasControl leastRepresentableValueForceUnormRepresentation floatRepresentation
                        depthBiasExact
                        """),
                extension("EXT_depth_clamp_zero_one", 1).features("DepthClampZeroOneFeaturesEXT", "depthClampZeroOne"),
                extension("EXT_depth_clip_control", 1).features("DepthClipControlFeaturesEXT", "depthClipControl"),
                extension("EXT_depth_clip_enable", 1).features("DepthClipEnableFeaturesEXT", "depthClipEnable"),
                extension("EXT_depth_range_unrestricted", 1),
                extension("EXT_dynamic_rendering_unused_attachments", 1)
                        .features("DynamicRenderingUnusedAttachmentsFeaturesEXT", "dynamicRenderingUnusedAttachments"),
                extension("EXT_extended_dynamic_state", 1)
                        .features("ExtendedDynamicStateFeaturesEXT", "extendedDynamicState"),
                extension("EXT_extended_dynamic_state2", 1).features("ExtendedDynamicState2FeaturesEXT", """
                        extendedDynamicState2 extendedDynamicState2LogicOp extendedDynamicState2PatchControlPoints
                        """),
                extension("EXT_extended_dynamic_state3", 2)
                        .features("ExtendedDynamicState3FeaturesEXT", DYNAMIC_STATE_3)
                        .properties("ExtendedDynamicState3PropertiesEXT")
                        .with("dynamicPrimitiveTopologyUnrestricted", true),
                extension("EXT_graphics_pipeline_library", 1)
                        .features("GraphicsPipelineLibraryFeaturesEXT", "graphicsPipelineLibrary")
                        .properties("GraphicsPipelineLibraryPropertiesEXT")
                        .with("""
                                graphicsPipelineLibraryFastLinking
                                graphicsPipelineLibraryIndependentInterpolationDecoration
                                """, true),
                extension("EXT_host_query_reset", 1).features("HostQueryResetFeatures", "hostQueryReset"),
                extension("EXT_legacy_vertex_attributes", 1)
                        .features("LegacyVertexAttributesFeaturesEXT", "legacyVertexAttributes")
                        .properties("LegacyVertexAttributesPropertiesEXT")
                        .with("nativeUnalignedPerformance", true),
                generatedCommands(),
                meshShader(),
                extension("EXT_multi_draw", 1)
                        .features("MultiDrawFeaturesEXT", "multiDraw")
                        .properties("MultiDrawPropertiesEXT")
                        .with("maxMultiDrawCount", 2048),
                extension("EXT_nested_command_buffer", 1)
                        .features("NestedCommandBufferFeaturesEXT", """
                        nestedCommandBuffer nestedCommandBufferRendering nestedCommandBufferSimultaneousUse
                        """)
                        .properties("NestedCommandBufferPropertiesEXT")
                        .with("maxCommandBufferNestingLevel", 256),
                extension("EXT_primitive_topology_list_restart", 1)
                        .features(
                                "PrimitiveTopologyListRestartFeaturesEXT",
                                "primitiveTopologyListRestart primitiveTopologyPatchListRestart"),
                extension("EXT_primitives_generated_query", 1).features("PrimitivesGeneratedQueryFeaturesEXT", """
                        primitivesGeneratedQuery primitivesGeneratedQueryWithRasterizerDiscard
                        primitivesGeneratedQueryWithNonZeroStreams
                        """),
                extension("EXT_provoking_vertex", 1)
                        .features(
                                "ProvokingVertexFeaturesEXT",
                                "provokingVertexLast transformFeedbackPreservesProvokingVertex")
                        .properties("ProvokingVertexPropertiesEXT")
                        .with(
                                "provokingVertexModePerPipeline transformFeedbackPreservesTriangleFanProvokingVertex",
                                true),
                extension("EXT_shader_object", 1)
                        .features("ShaderObjectFeaturesEXT", "shaderObject")
                        .properties("ShaderObjectPropertiesEXT")
                        .with("shaderBinaryUUID", Identity.SHADER_BINARY_UUID)
                        .with("shaderBinaryVersion", Identity.SHADER_BINARY_VERSION),
                extension("EXT_shader_stencil_export", 1),
                extension("EXT_shader_viewport_index_layer", 1)
                        .features("Vulkan12Features", "shaderOutputViewportIndex shaderOutputLayer"),
                transformFeedback(),
                extension("EXT_vertex_attribute_divisor", 3)
                        .properties("VertexAttributeDivisorPropertiesEXT")
                        .with("maxVertexAttribDivisor", 0xFFFF_FFFFL),
                extension("EXT_vertex_input_dynamic_state", 2)
                        .features("VertexInputDynamicStateFeaturesEXT", "vertexInputDynamicState"),
                extension("KHR_create_renderpass2", 1),
                extension("KHR_depth_stencil_resolve", 1)
                        .properties("DepthStencilResolveProperties")
                        .with("supportedDepthResolveModes", STENCIL_RESOLVES | VK_RESOLVE_MODE_AVERAGE_BIT)
                        .with("supportedStencilResolveModes", STENCIL_RESOLVES)
                        .with("independentResolveNone independentResolve", true),
                extension("KHR_draw_indirect_count", 1).features("Vulkan12Features", "drawIndirectCount"),
                extension("KHR_dynamic_rendering", 1).features("DynamicRenderingFeatures", "dynamicRendering"),
                extension("KHR_dynamic_rendering_local_read", 1)
                        .features("DynamicRenderingLocalReadFeatures", "dynamicRenderingLocalRead")
                        .properties("Vulkan14Properties")
                        .with("""
                                dynamicRenderingLocalReadDepthStencilAttachments
                                dynamicRenderingLocalReadMultisampledAttachments
                                """, true),
                extension("KHR_imageless_framebuffer", 1)
                        .features("ImagelessFramebufferFeatures", "imagelessFramebuffer"),
                extension("KHR_index_type_uint8", 1)
                        .alias("EXT_index_type_uint8", 1)
                        .features("IndexTypeUint8Features", "indexTypeUint8"),
                extension("KHR_line_rasterization", 1)
                        .alias("EXT_line_rasterization", 1)
                        .features("LineRasterizationFeatures", """
                        rectangularLines bresenhamLines smoothLines stippledRectangularLines stippledBresenhamLines
                        stippledSmoothLines
                        """)
                        .properties("LineRasterizationProperties")
                        .with("lineSubPixelPrecisionBits", 8),
                extension("KHR_load_store_op_none", 1).alias("EXT_load_store_op_none", 1),
                extension("KHR_multiview", 1)
                        .features("MultiviewFeatures", "multiview multiviewGeometryShader multiviewTessellationShader")
                        .properties("MultiviewProperties")
                        .with("maxMultiviewViewCount", VIEWS)
                        .with("maxMultiviewInstanceIndex", Integer.MAX_VALUE),
                extension("KHR_pipeline_library", 1),
                extension("KHR_separate_depth_stencil_layouts", 1)
                        .features("SeparateDepthStencilLayoutsFeatures", "separateDepthStencilLayouts"),
                extension("KHR_shader_draw_parameters", 1)
                        .features("ShaderDrawParametersFeatures", "shaderDrawParameters"),
                extension("KHR_vertex_attribute_divisor", 1)
                        .features("VertexAttributeDivisorFeatures", """
                        vertexAttributeInstanceRateDivisor vertexAttributeInstanceRateZeroDivisor
                        """)
                        .properties("VertexAttributeDivisorProperties")
                        .with("maxVertexAttribDivisor", 0xFFFF_FFFFL)
                        .with("supportsNonZeroFirstInstance", true));
    }

    private static FeatureSet generatedCommands() {
        return extension("EXT_device_generated_commands", 1)
                .features(
                        "DeviceGeneratedCommandsFeaturesEXT", "deviceGeneratedCommands dynamicGeneratedPipelineLayout")
                .properties("DeviceGeneratedCommandsPropertiesEXT")
                .with("maxIndirectPipelineCount maxIndirectShaderObjectCount", DeviceLimits.EXECUTION_SET_MEMBERS)
                .with("maxIndirectSequenceCount", 1 << 24)
                .with("maxIndirectCommandsTokenCount", DeviceLimits.INDIRECT_TOKENS)
                .with("maxIndirectCommandsTokenOffset maxIndirectCommandsIndirectStride", 1 << 16)
                .with(
                        "supportedIndirectCommandsInputModes",
                        VK_INDIRECT_COMMANDS_INPUT_MODE_VULKAN_INDEX_BUFFER_EXT
                                | VK_INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT)
                .with(
                        "supportedIndirectCommandsShaderStages supportedIndirectCommandsShaderStagesPipelineBinding",
                        DeviceLimits.GRAPHICS_STAGES | VK_SHADER_STAGE_COMPUTE_BIT | DeviceLimits.RAY_TRACING_STAGES)
                .with(
                        "supportedIndirectCommandsShaderStagesShaderBinding",
                        DeviceLimits.GRAPHICS_STAGES | VK_SHADER_STAGE_COMPUTE_BIT)
                .with("deviceGeneratedCommandsTransformFeedback deviceGeneratedCommandsMultiDrawIndirectCount", true);
    }

    private static FeatureSet meshShader() {
        int outputBytes = 2 * MeshLayout.MAX_OUTPUTS * Integer.BYTES * VertexRecord.WORDS;
        return extension("EXT_mesh_shader", 1)
                .features("MeshShaderFeaturesEXT", "taskShader meshShader multiviewMeshShader meshShaderQueries")
                .properties("MeshShaderPropertiesEXT")
                .with("maxTaskWorkGroupTotalCount maxMeshWorkGroupTotalCount", MeshLayout.MAX_WORKGROUPS)
                .with(
                        "maxTaskWorkGroupCount maxMeshWorkGroupCount",
                        Collections.nCopies(3, MeshLayout.MAX_WORKGROUPS_AN_AXIS))
                .with("maxTaskWorkGroupInvocations maxMeshWorkGroupInvocations", DeviceLimits.WORKGROUP_INVOCATIONS)
                .with(
                        "maxTaskWorkGroupSize maxMeshWorkGroupSize",
                        Collections.nCopies(3, DeviceLimits.WORKGROUP_INVOCATIONS))
                .with("maxTaskPayloadSize", PAYLOAD_BYTES)
                .with("maxTaskSharedMemorySize maxMeshSharedMemorySize", DeviceLimits.SHARED_MEMORY_BYTES)
                .with(
                        "maxTaskPayloadAndSharedMemorySize maxMeshPayloadAndSharedMemorySize",
                        PAYLOAD_BYTES + DeviceLimits.SHARED_MEMORY_BYTES)
                .with("maxMeshOutputMemorySize", outputBytes)
                .with("maxMeshPayloadAndOutputMemorySize", PAYLOAD_BYTES + outputBytes)
                .with("maxMeshOutputComponents", 4 * VertexRecord.MAX_LOCATIONS)
                .with("maxMeshOutputVertices maxMeshOutputPrimitives", MeshLayout.MAX_OUTPUTS)
                .with("maxMeshOutputLayers", DeviceLimits.IMAGE_LAYERS)
                .with("maxMeshMultiviewViewCount", VIEWS)
                .with("meshOutputPerVertexGranularity meshOutputPerPrimitiveGranularity", 1)
                .with("maxPreferredTaskWorkGroupInvocations maxPreferredMeshWorkGroupInvocations", 128)
                .with(
                        "prefersLocalInvocationVertexOutput prefersLocalInvocationPrimitiveOutput prefersCompactVertexOutput",
                        true);
    }

    private static FeatureSet transformFeedback() {
        return extension("EXT_transform_feedback", 1)
                .features("TransformFeedbackFeaturesEXT", "transformFeedback geometryStreams")
                .properties("TransformFeedbackPropertiesEXT")
                .with("maxTransformFeedbackStreams", GeometryLayout.STREAMS)
                .with("maxTransformFeedbackBuffers", FeedbackLayout.BUFFERS)
                .with("maxTransformFeedbackBufferSize", DeviceLimits.ALLOCATION_BYTES)
                .with("""
                        maxTransformFeedbackStreamDataSize maxTransformFeedbackBufferDataSize
                        maxTransformFeedbackBufferDataStride
                        """, FeedbackLayout.MAX_STRIDE)
                .with("""
                        transformFeedbackQueries transformFeedbackStreamsLinesTriangles
                        transformFeedbackRasterizationStreamSelect transformFeedbackDraw
                        """, true);
    }
}
