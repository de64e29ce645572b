package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.SAMPLE_COUNTS;
import static org.bromo.device.capabilities.FeatureSet.extension;
import static org.lwjgl.vulkan.VK10.VK_SAMPLE_COUNT_1_BIT;

import java.util.List;
import org.bromo.pipeline.abi.SamplePattern;

/** The rows of the capability table for a pixel's samples, and for the order of its fragments. */
final class FragmentFeatures {
    private FragmentFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                extension("EXT_fragment_shader_interlock", 1)
                        .features(
                                "FragmentShaderInterlockFeaturesEXT",
                                "fragmentShaderSampleInterlock fragmentShaderPixelInterlock"),
                extension("EXT_multisampled_render_to_single_sampled", 1)
                        .features("MultisampledRenderToSingleSampledFeaturesEXT", "multisampledRenderToSingleSampled"),
                extension("EXT_post_depth_coverage", 1),
                extension("EXT_rasterization_order_attachment_access", 1)
                        .alias("ARM_rasterization_order_attachment_access", 1)
                        .features("RasterizationOrderAttachmentAccessFeaturesEXT", """
                                rasterizationOrderColorAttachmentAccess rasterizationOrderDepthAttachmentAccess
                                rasterizationOrderStencilAttachmentAccess
                                """),
                sampleLocations());
    }

    private static FeatureSet sampleLocations() {
        return extension("EXT_sample_locations", 1)
                .properties("SampleLocationsPropertiesEXT")
                .with("sampleLocationSampleCounts", SAMPLE_COUNTS & ~VK_SAMPLE_COUNT_1_BIT)
                .with("maxSampleLocationGridSize.width maxSampleLocationGridSize.height", 1)
                .with("sampleLocationCoordinateRange", List.of(0f, 1 - 1f / (1 << SamplePattern.BITS)))
                .with("sampleLocationSubPixelBits", SamplePattern.BITS)
                .with("variableSampleLocations", true);
    }
}
