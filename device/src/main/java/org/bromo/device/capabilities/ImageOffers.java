package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.Limits.*;
import static org.bromo.device.capabilities.Offer.core;
import static org.bromo.device.capabilities.Offer.extension;

import java.util.List;

/** The rows for formats, images, samplers and copies. */
final class ImageOffers {
    private ImageOffers() {}

    static List<Offer> rows() {
        return List.of(
                core().features("Features", """
                        imageCubeArray samplerAnisotropy shaderImageGatherExtended shaderStorageImageExtendedFormats
                        shaderStorageImageMultisample shaderStorageImageReadWithoutFormat
                        shaderStorageImageWriteWithoutFormat shaderResourceMinLod textureCompressionBC
                        textureCompressionETC2
                        """),
                core().features("SamplerYcbcrConversionFeatures", ""),
                core().features("TextureCompressionASTCHDRFeatures", ""),
                extension("EXT_4444_formats", 1).features("4444FormatsFeaturesEXT", "formatA4R4G4B4 formatA4B4G4R4"),
                extension("EXT_border_color_swizzle", 1)
                        .features("BorderColorSwizzleFeaturesEXT", "borderColorSwizzle borderColorSwizzleFromImage"),
                extension("EXT_custom_border_color", 12)
                        .features("CustomBorderColorFeaturesEXT", "customBorderColors customBorderColorWithoutFormat")
                        .properties("CustomBorderColorPropertiesEXT")
                        .with("maxCustomBorderColorSamplers", 1 << 20),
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
                extension("KHR_copy_commands2", 1),
                extension("KHR_format_feature_flags2", 2),
                extension("KHR_image_format_list", 1),
                extension("KHR_sampler_mirror_clamp_to_edge", 3)
                        .features("Vulkan12Features", "samplerMirrorClampToEdge"));
    }
}
