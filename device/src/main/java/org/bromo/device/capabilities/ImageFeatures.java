package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.*;
import static org.bromo.device.capabilities.FeatureSet.core;
import static org.bromo.device.capabilities.FeatureSet.extension;

import java.util.List;

/** The rows of the capability table for formats, images, samplers and copies. */
final class ImageFeatures {
    private ImageFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                core().features("Features", """
                        imageCubeArray samplerAnisotropy shaderImageGatherExtended shaderStorageImageExtendedFormats
                        shaderStorageImageMultisample shaderStorageImageReadWithoutFormat
                        shaderStorageImageWriteWithoutFormat shaderResourceMinLod textureCompressionBC
                        textureCompressionETC2 textureCompressionASTC_LDR
                        """),
                core().features("Features", """
                                sparseBinding sparseResidencyBuffer sparseResidencyImage2D sparseResidencyImage3D
                                sparseResidencyAliased shaderResourceResidency
                                """)
                        .properties("Properties")
                        .with("sparseProperties.residencyStandard2DBlockShape", true)
                        .with("sparseProperties.residencyStandard3DBlockShape", true),
                core().features("TextureCompressionASTCHDRFeatures", ""),
                extension("EXT_4444_formats", 1).features("4444FormatsFeaturesEXT", "formatA4R4G4B4 formatA4B4G4R4"),
                extension("EXT_border_color_swizzle", 1)
                        .features("BorderColorSwizzleFeaturesEXT", "borderColorSwizzle borderColorSwizzleFromImage"),
                extension("EXT_custom_border_color", 12)
                        .features("CustomBorderColorFeaturesEXT", "customBorderColors customBorderColorWithoutFormat")
                        .properties("CustomBorderColorPropertiesEXT")
                        .with("maxCustomBorderColorSamplers", 1 << 20),
                extension("EXT_host_image_copy", 1)
                        .features("HostImageCopyFeatures", "hostImageCopy")
                        .properties("HostImageCopyProperties")
                        .with("optimalTilingLayoutUUID", "Bromo plain rows")
                        .with("identicalMemoryTypeRequirements", true),
                extension("EXT_image_2d_view_of_3d", 1)
                        .features("Image2DViewOf3DFeaturesEXT", "image2DViewOf3D sampler2DViewOf3D"),
                extension("EXT_image_sliced_view_of_3d", 1)
                        .features("ImageSlicedViewOf3DFeaturesEXT", "imageSlicedViewOf3D"),
                extension("EXT_image_view_min_lod", 1).features("ImageViewMinLodFeaturesEXT", "minLod"),
                extension("EXT_non_seamless_cube_map", 1)
                        .features("NonSeamlessCubeMapFeaturesEXT", "nonSeamlessCubeMap"),
                extension("EXT_sampler_filter_minmax", 2)
                        .features("Vulkan12Features", "samplerFilterMinmax")
                        .properties("SamplerFilterMinmaxProperties")
                        .with("filterMinmaxSingleComponentFormats filterMinmaxImageComponentMapping", true),
                extension("EXT_separate_stencil_usage", 1),
                extension("EXT_texel_buffer_alignment", 1)
                        .features("TexelBufferAlignmentFeaturesEXT", "texelBufferAlignment")
                        .properties("TexelBufferAlignmentProperties")
                        .with("storageTexelBufferOffsetAlignmentBytes", BUFFER_ALIGNMENT)
                        .with("uniformTexelBufferOffsetAlignmentBytes", BUFFER_ALIGNMENT)
                        .with("storageTexelBufferOffsetSingleTexelAlignment", true)
                        .with("uniformTexelBufferOffsetSingleTexelAlignment", true),
                extension("EXT_ycbcr_2plane_444_formats", 1)
                        .features("Ycbcr2Plane444FormatsFeaturesEXT", "ycbcr2plane444Formats"),
                extension("EXT_ycbcr_image_arrays", 1).features("YcbcrImageArraysFeaturesEXT", "ycbcrImageArrays"),
                extension("KHR_copy_commands2", 1),
                extension("KHR_format_feature_flags2", 2),
                extension("KHR_image_format_list", 1),
                extension("KHR_sampler_mirror_clamp_to_edge", 3)
                        .features("Vulkan12Features", "samplerMirrorClampToEdge"),
                extension("KHR_sampler_ycbcr_conversion", 14)
                        .features("SamplerYcbcrConversionFeatures", "samplerYcbcrConversion"));
    }
}
