package org.bromo.pipeline.format;

import static org.bromo.pipeline.format.Channels.*;
import static org.bromo.pipeline.format.Numeric.*;
import static org.bromo.pipeline.format.YcbcrPlanes.interleaved;
import static org.bromo.pipeline.format.YcbcrPlanes.planar;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_DEPTH_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_STENCIL_BIT;
import static org.lwjgl.vulkan.VK11.VK_IMAGE_ASPECT_PLANE_0_BIT;

import org.bromo.pipeline.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * Every format that Bromo knows, with its {@code VkFormat} number. {@link FormatFeatures} says what each can do.
 *
 * <p>Channels are numbered red, green, blue, alpha; depth and stencil count as red. A format with both of those stands
 * for two planes, and only its {@link #plane}s describe memory; so it is with a multi-planar Y′CbCr format. The channels
 * of a compressed format are those of a decompressed texel.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum Format {
    R4G4_UNORM_PACK8(1, packed("r4 g4"), UNORM),
    R4G4B4A4_UNORM_PACK16(2, packed("r4 g4 b4 a4"), UNORM),
    B4G4R4A4_UNORM_PACK16(3, packed("b4 g4 r4 a4"), UNORM),
    R5G6B5_UNORM_PACK16(4, packed("r5 g6 b5"), UNORM),
    B5G6R5_UNORM_PACK16(5, packed("b5 g6 r5"), UNORM),
    R5G5B5A1_UNORM_PACK16(6, packed("r5 g5 b5 a1"), UNORM),
    B5G5R5A1_UNORM_PACK16(7, packed("b5 g5 r5 a1"), UNORM),
    A1R5G5B5_UNORM_PACK16(8, packed("a1 r5 g5 b5"), UNORM),
    R8_UNORM(9, channels("r8"), UNORM),
    R8_SNORM(10, channels("r8"), SNORM),
    R8_USCALED(11, channels("r8"), USCALED),
    R8_SSCALED(12, channels("r8"), SSCALED),
    R8_UINT(13, channels("r8"), UINT),
    R8_SINT(14, channels("r8"), SINT),
    R8_SRGB(15, channels("r8"), SRGB),
    R8G8_UNORM(16, channels("r8 g8"), UNORM),
    R8G8_SNORM(17, channels("r8 g8"), SNORM),
    R8G8_USCALED(18, channels("r8 g8"), USCALED),
    R8G8_SSCALED(19, channels("r8 g8"), SSCALED),
    R8G8_UINT(20, channels("r8 g8"), UINT),
    R8G8_SINT(21, channels("r8 g8"), SINT),
    R8G8_SRGB(22, channels("r8 g8"), SRGB),
    R8G8B8_UNORM(23, channels("r8 g8 b8"), UNORM),
    R8G8B8_SNORM(24, channels("r8 g8 b8"), SNORM),
    R8G8B8_USCALED(25, channels("r8 g8 b8"), USCALED),
    R8G8B8_SSCALED(26, channels("r8 g8 b8"), SSCALED),
    R8G8B8_UINT(27, channels("r8 g8 b8"), UINT),
    R8G8B8_SINT(28, channels("r8 g8 b8"), SINT),
    R8G8B8_SRGB(29, channels("r8 g8 b8"), SRGB),
    B8G8R8_UNORM(30, channels("b8 g8 r8"), UNORM),
    B8G8R8_SNORM(31, channels("b8 g8 r8"), SNORM),
    B8G8R8_USCALED(32, channels("b8 g8 r8"), USCALED),
    B8G8R8_SSCALED(33, channels("b8 g8 r8"), SSCALED),
    B8G8R8_UINT(34, channels("b8 g8 r8"), UINT),
    B8G8R8_SINT(35, channels("b8 g8 r8"), SINT),
    B8G8R8_SRGB(36, channels("b8 g8 r8"), SRGB),
    R8G8B8A8_UNORM(37, channels("r8 g8 b8 a8"), UNORM),
    R8G8B8A8_SNORM(38, channels("r8 g8 b8 a8"), SNORM),
    R8G8B8A8_USCALED(39, channels("r8 g8 b8 a8"), USCALED),
    R8G8B8A8_SSCALED(40, channels("r8 g8 b8 a8"), SSCALED),
    R8G8B8A8_UINT(41, channels("r8 g8 b8 a8"), UINT),
    R8G8B8A8_SINT(42, channels("r8 g8 b8 a8"), SINT),
    R8G8B8A8_SRGB(43, channels("r8 g8 b8 a8"), SRGB),
    B8G8R8A8_UNORM(44, channels("b8 g8 r8 a8"), UNORM),
    B8G8R8A8_SNORM(45, channels("b8 g8 r8 a8"), SNORM),
    B8G8R8A8_USCALED(46, channels("b8 g8 r8 a8"), USCALED),
    B8G8R8A8_SSCALED(47, channels("b8 g8 r8 a8"), SSCALED),
    B8G8R8A8_UINT(48, channels("b8 g8 r8 a8"), UINT),
    B8G8R8A8_SINT(49, channels("b8 g8 r8 a8"), SINT),
    B8G8R8A8_SRGB(50, channels("b8 g8 r8 a8"), SRGB),
    A8B8G8R8_UNORM_PACK32(51, packed("a8 b8 g8 r8"), UNORM),
    A8B8G8R8_SNORM_PACK32(52, packed("a8 b8 g8 r8"), SNORM),
    A8B8G8R8_USCALED_PACK32(53, packed("a8 b8 g8 r8"), USCALED),
    A8B8G8R8_SSCALED_PACK32(54, packed("a8 b8 g8 r8"), SSCALED),
    A8B8G8R8_UINT_PACK32(55, packed("a8 b8 g8 r8"), UINT),
    A8B8G8R8_SINT_PACK32(56, packed("a8 b8 g8 r8"), SINT),
    A8B8G8R8_SRGB_PACK32(57, packed("a8 b8 g8 r8"), SRGB),
    A2R10G10B10_UNORM_PACK32(58, packed("a2 r10 g10 b10"), UNORM),
    A2R10G10B10_SNORM_PACK32(59, packed("a2 r10 g10 b10"), SNORM),
    A2R10G10B10_USCALED_PACK32(60, packed("a2 r10 g10 b10"), USCALED),
    A2R10G10B10_SSCALED_PACK32(61, packed("a2 r10 g10 b10"), SSCALED),
    A2R10G10B10_UINT_PACK32(62, packed("a2 r10 g10 b10"), UINT),
    A2R10G10B10_SINT_PACK32(63, packed("a2 r10 g10 b10"), SINT),
    A2B10G10R10_UNORM_PACK32(64, packed("a2 b10 g10 r10"), UNORM),
    A2B10G10R10_SNORM_PACK32(65, packed("a2 b10 g10 r10"), SNORM),
    A2B10G10R10_USCALED_PACK32(66, packed("a2 b10 g10 r10"), USCALED),
    A2B10G10R10_SSCALED_PACK32(67, packed("a2 b10 g10 r10"), SSCALED),
    A2B10G10R10_UINT_PACK32(68, packed("a2 b10 g10 r10"), UINT),
    A2B10G10R10_SINT_PACK32(69, packed("a2 b10 g10 r10"), SINT),
    R16_UNORM(70, channels("r16"), UNORM),
    R16_SNORM(71, channels("r16"), SNORM),
    R16_USCALED(72, channels("r16"), USCALED),
    R16_SSCALED(73, channels("r16"), SSCALED),
    R16_UINT(74, channels("r16"), UINT),
    R16_SINT(75, channels("r16"), SINT),
    R16_SFLOAT(76, channels("r16"), SFLOAT),
    R16G16_UNORM(77, channels("r16 g16"), UNORM),
    R16G16_SNORM(78, channels("r16 g16"), SNORM),
    R16G16_USCALED(79, channels("r16 g16"), USCALED),
    R16G16_SSCALED(80, channels("r16 g16"), SSCALED),
    R16G16_UINT(81, channels("r16 g16"), UINT),
    R16G16_SINT(82, channels("r16 g16"), SINT),
    R16G16_SFLOAT(83, channels("r16 g16"), SFLOAT),
    R16G16B16_UNORM(84, channels("r16 g16 b16"), UNORM),
    R16G16B16_SNORM(85, channels("r16 g16 b16"), SNORM),
    R16G16B16_USCALED(86, channels("r16 g16 b16"), USCALED),
    R16G16B16_SSCALED(87, channels("r16 g16 b16"), SSCALED),
    R16G16B16_UINT(88, channels("r16 g16 b16"), UINT),
    R16G16B16_SINT(89, channels("r16 g16 b16"), SINT),
    R16G16B16_SFLOAT(90, channels("r16 g16 b16"), SFLOAT),
    R16G16B16A16_UNORM(91, channels("r16 g16 b16 a16"), UNORM),
    R16G16B16A16_SNORM(92, channels("r16 g16 b16 a16"), SNORM),
    R16G16B16A16_USCALED(93, channels("r16 g16 b16 a16"), USCALED),
    R16G16B16A16_SSCALED(94, channels("r16 g16 b16 a16"), SSCALED),
    R16G16B16A16_UINT(95, channels("r16 g16 b16 a16"), UINT),
    R16G16B16A16_SINT(96, channels("r16 g16 b16 a16"), SINT),
    R16G16B16A16_SFLOAT(97, channels("r16 g16 b16 a16"), SFLOAT),
    R32_UINT(98, channels("r32"), UINT),
    R32_SINT(99, channels("r32"), SINT),
    R32_SFLOAT(100, channels("r32"), SFLOAT),
    R32G32_UINT(101, channels("r32 g32"), UINT),
    R32G32_SINT(102, channels("r32 g32"), SINT),
    R32G32_SFLOAT(103, channels("r32 g32"), SFLOAT),
    R32G32B32_UINT(104, channels("r32 g32 b32"), UINT),
    R32G32B32_SINT(105, channels("r32 g32 b32"), SINT),
    R32G32B32_SFLOAT(106, channels("r32 g32 b32"), SFLOAT),
    R32G32B32A32_UINT(107, channels("r32 g32 b32 a32"), UINT),
    R32G32B32A32_SINT(108, channels("r32 g32 b32 a32"), SINT),
    R32G32B32A32_SFLOAT(109, channels("r32 g32 b32 a32"), SFLOAT),
    // Shaders and clears pass a 64-bit channel as its two halves. Those past the second fill another vertex location.
    R64_UINT(110, channels("r32 g32"), UINT),
    R64_SINT(111, channels("r32 g32"), SINT),
    R64_SFLOAT(112, channels("r32 g32"), UINT),
    R64G64_UINT(113, channels("r32 g32 b32 a32"), UINT),
    R64G64_SINT(114, channels("r32 g32 b32 a32"), UINT),
    R64G64_SFLOAT(115, channels("r32 g32 b32 a32"), UINT),
    R64G64B64_UINT(116, channels("r32 g32 b32 a32 x64"), UINT),
    R64G64B64_SINT(117, channels("r32 g32 b32 a32 x64"), UINT),
    R64G64B64_SFLOAT(118, channels("r32 g32 b32 a32 x64"), UINT),
    R64G64B64A64_UINT(119, channels("r32 g32 b32 a32 x128"), UINT),
    R64G64B64A64_SINT(120, channels("r32 g32 b32 a32 x128"), UINT),
    R64G64B64A64_SFLOAT(121, channels("r32 g32 b32 a32 x128"), UINT),
    B10G11R11_UFLOAT_PACK32(122, packed("b10 g11 r11"), UFLOAT),
    E5B9G9R9_UFLOAT_PACK32(123, packed("e5 b9 g9 r9"), UFLOAT),
    A4R4G4B4_UNORM_PACK16(1000340000, packed("a4 r4 g4 b4"), UNORM),
    A4B4G4R4_UNORM_PACK16(1000340001, packed("a4 b4 g4 r4"), UNORM),
    A1B5G5R5_UNORM_PACK16(1000470000, packed("a1 b5 g5 r5"), UNORM),
    A8_UNORM(1000470001, channels("a8"), UNORM),
    R10X6_UNORM_PACK16(1000156007, channels("x6 r10"), UNORM),
    R10X6G10X6_UNORM_2PACK16(1000156008, channels("x6 r10 x6 g10"), UNORM),
    R10X6G10X6B10X6A10X6_UNORM_4PACK16(1000156009, channels("x6 r10 x6 g10 x6 b10 x6 a10"), UNORM),
    R12X4_UNORM_PACK16(1000156017, channels("x4 r12"), UNORM),
    R12X4G12X4_UNORM_2PACK16(1000156018, channels("x4 r12 x4 g12"), UNORM),
    R12X4G12X4B12X4A12X4_UNORM_4PACK16(1000156019, channels("x4 r12 x4 g12 x4 b12 x4 a12"), UNORM),

    D16_UNORM(124, channels("d16"), UNORM, VK_IMAGE_ASPECT_DEPTH_BIT),
    X8_D24_UNORM_PACK32(125, packed("x8 d24"), UNORM, VK_IMAGE_ASPECT_DEPTH_BIT),
    D32_SFLOAT(126, channels("d32"), SFLOAT, VK_IMAGE_ASPECT_DEPTH_BIT),
    S8_UINT(127, channels("s8"), UINT, VK_IMAGE_ASPECT_STENCIL_BIT),
    D16_UNORM_S8_UINT(128, D16_UNORM),
    D24_UNORM_S8_UINT(129, X8_D24_UNORM_PACK32),
    D32_SFLOAT_S8_UINT(130, D32_SFLOAT),

    BC1_RGB_UNORM_BLOCK(131, channels("r8 g8 b8"), UNORM, Compression.BC1),
    BC1_RGB_SRGB_BLOCK(132, channels("r8 g8 b8"), SRGB, Compression.BC1),
    BC1_RGBA_UNORM_BLOCK(133, channels("r8 g8 b8 a8"), UNORM, Compression.BC1),
    BC1_RGBA_SRGB_BLOCK(134, channels("r8 g8 b8 a8"), SRGB, Compression.BC1),
    BC2_UNORM_BLOCK(135, channels("r8 g8 b8 a8"), UNORM, Compression.BC2),
    BC2_SRGB_BLOCK(136, channels("r8 g8 b8 a8"), SRGB, Compression.BC2),
    BC3_UNORM_BLOCK(137, channels("r8 g8 b8 a8"), UNORM, Compression.BC3),
    BC3_SRGB_BLOCK(138, channels("r8 g8 b8 a8"), SRGB, Compression.BC3),
    BC4_UNORM_BLOCK(139, channels("r16"), UNORM, Compression.BC4),
    BC4_SNORM_BLOCK(140, channels("r16"), SNORM, Compression.BC4),
    BC5_UNORM_BLOCK(141, channels("r16 g16"), UNORM, Compression.BC5),
    BC5_SNORM_BLOCK(142, channels("r16 g16"), SNORM, Compression.BC5),
    BC6H_UFLOAT_BLOCK(143, channels("r16 g16 b16"), UFLOAT, Compression.BC6H),
    BC6H_SFLOAT_BLOCK(144, channels("r16 g16 b16"), SFLOAT, Compression.BC6H),
    BC7_UNORM_BLOCK(145, channels("r8 g8 b8 a8"), UNORM, Compression.BC7),
    BC7_SRGB_BLOCK(146, channels("r8 g8 b8 a8"), SRGB, Compression.BC7),
    ETC2_R8G8B8_UNORM_BLOCK(147, channels("r8 g8 b8"), UNORM, Compression.ETC2),
    ETC2_R8G8B8_SRGB_BLOCK(148, channels("r8 g8 b8"), SRGB, Compression.ETC2),
    ETC2_R8G8B8A1_UNORM_BLOCK(149, channels("r8 g8 b8 a8"), UNORM, Compression.ETC2_A1),
    ETC2_R8G8B8A1_SRGB_BLOCK(150, channels("r8 g8 b8 a8"), SRGB, Compression.ETC2_A1),
    ETC2_R8G8B8A8_UNORM_BLOCK(151, channels("r8 g8 b8 a8"), UNORM, Compression.ETC2_A8),
    ETC2_R8G8B8A8_SRGB_BLOCK(152, channels("r8 g8 b8 a8"), SRGB, Compression.ETC2_A8),
    EAC_R11_UNORM_BLOCK(153, channels("r16"), UNORM, Compression.EAC_R),
    EAC_R11_SNORM_BLOCK(154, channels("r16"), SNORM, Compression.EAC_R),
    EAC_R11G11_UNORM_BLOCK(155, channels("r16 g16"), UNORM, Compression.EAC_RG),
    EAC_R11G11_SNORM_BLOCK(156, channels("r16 g16"), SNORM, Compression.EAC_RG),
    // Without sRGB, ASTC decodes to half floats.
    ASTC_4x4_UNORM_BLOCK(157, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_4X4),
    ASTC_4x4_SRGB_BLOCK(158, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_4X4),
    ASTC_5x4_UNORM_BLOCK(159, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_5X4),
    ASTC_5x4_SRGB_BLOCK(160, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_5X4),
    ASTC_5x5_UNORM_BLOCK(161, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_5X5),
    ASTC_5x5_SRGB_BLOCK(162, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_5X5),
    ASTC_6x5_UNORM_BLOCK(163, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_6X5),
    ASTC_6x5_SRGB_BLOCK(164, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_6X5),
    ASTC_6x6_UNORM_BLOCK(165, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_6X6),
    ASTC_6x6_SRGB_BLOCK(166, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_6X6),
    ASTC_8x5_UNORM_BLOCK(167, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_8X5),
    ASTC_8x5_SRGB_BLOCK(168, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_8X5),
    ASTC_8x6_UNORM_BLOCK(169, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_8X6),
    ASTC_8x6_SRGB_BLOCK(170, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_8X6),
    ASTC_8x8_UNORM_BLOCK(171, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_8X8),
    ASTC_8x8_SRGB_BLOCK(172, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_8X8),
    ASTC_10x5_UNORM_BLOCK(173, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_10X5),
    ASTC_10x5_SRGB_BLOCK(174, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_10X5),
    ASTC_10x6_UNORM_BLOCK(175, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_10X6),
    ASTC_10x6_SRGB_BLOCK(176, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_10X6),
    ASTC_10x8_UNORM_BLOCK(177, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_10X8),
    ASTC_10x8_SRGB_BLOCK(178, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_10X8),
    ASTC_10x10_UNORM_BLOCK(179, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_10X10),
    ASTC_10x10_SRGB_BLOCK(180, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_10X10),
    ASTC_12x10_UNORM_BLOCK(181, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_12X10),
    ASTC_12x10_SRGB_BLOCK(182, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_12X10),
    ASTC_12x12_UNORM_BLOCK(183, channels("r16 g16 b16 a16"), UFLOAT, Compression.ASTC_12X12),
    ASTC_12x12_SRGB_BLOCK(184, channels("r8 g8 b8 a8"), SRGB, Compression.ASTC_12X12),

    G8B8G8R8_422_UNORM(1000156000, interleaved(R8G8_UNORM, R8G8B8A8_UNORM, "gbgr")),
    B8G8R8G8_422_UNORM(1000156001, interleaved(R8G8_UNORM, R8G8B8A8_UNORM, "bgrg")),
    G8_B8_R8_3PLANE_420_UNORM(1000156002, planar(420, R8_UNORM, R8_UNORM)),
    G8_B8R8_2PLANE_420_UNORM(1000156003, planar(420, R8_UNORM, R8G8_UNORM)),
    G8_B8_R8_3PLANE_422_UNORM(1000156004, planar(422, R8_UNORM, R8_UNORM)),
    G8_B8R8_2PLANE_422_UNORM(1000156005, planar(422, R8_UNORM, R8G8_UNORM)),
    G8_B8_R8_3PLANE_444_UNORM(1000156006, planar(444, R8_UNORM, R8_UNORM)),
    G8_B8R8_2PLANE_444_UNORM(1000330000, planar(444, R8_UNORM, R8G8_UNORM)),
    G10X6B10X6G10X6R10X6_422_UNORM_4PACK16(
            1000156010, interleaved(R10X6G10X6_UNORM_2PACK16, R10X6G10X6B10X6A10X6_UNORM_4PACK16, "gbgr")),
    B10X6G10X6R10X6G10X6_422_UNORM_4PACK16(
            1000156011, interleaved(R10X6G10X6_UNORM_2PACK16, R10X6G10X6B10X6A10X6_UNORM_4PACK16, "bgrg")),
    G10X6_B10X6_R10X6_3PLANE_420_UNORM_3PACK16(1000156012, planar(420, R10X6_UNORM_PACK16, R10X6_UNORM_PACK16)),
    G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16(1000156013, planar(420, R10X6_UNORM_PACK16, R10X6G10X6_UNORM_2PACK16)),
    G10X6_B10X6_R10X6_3PLANE_422_UNORM_3PACK16(1000156014, planar(422, R10X6_UNORM_PACK16, R10X6_UNORM_PACK16)),
    G10X6_B10X6R10X6_2PLANE_422_UNORM_3PACK16(1000156015, planar(422, R10X6_UNORM_PACK16, R10X6G10X6_UNORM_2PACK16)),
    G10X6_B10X6_R10X6_3PLANE_444_UNORM_3PACK16(1000156016, planar(444, R10X6_UNORM_PACK16, R10X6_UNORM_PACK16)),
    G10X6_B10X6R10X6_2PLANE_444_UNORM_3PACK16(1000330001, planar(444, R10X6_UNORM_PACK16, R10X6G10X6_UNORM_2PACK16)),
    G12X4B12X4G12X4R12X4_422_UNORM_4PACK16(
            1000156020, interleaved(R12X4G12X4_UNORM_2PACK16, R12X4G12X4B12X4A12X4_UNORM_4PACK16, "gbgr")),
    B12X4G12X4R12X4G12X4_422_UNORM_4PACK16(
            1000156021, interleaved(R12X4G12X4_UNORM_2PACK16, R12X4G12X4B12X4A12X4_UNORM_4PACK16, "bgrg")),
    G12X4_B12X4_R12X4_3PLANE_420_UNORM_3PACK16(1000156022, planar(420, R12X4_UNORM_PACK16, R12X4_UNORM_PACK16)),
    G12X4_B12X4R12X4_2PLANE_420_UNORM_3PACK16(1000156023, planar(420, R12X4_UNORM_PACK16, R12X4G12X4_UNORM_2PACK16)),
    G12X4_B12X4_R12X4_3PLANE_422_UNORM_3PACK16(1000156024, planar(422, R12X4_UNORM_PACK16, R12X4_UNORM_PACK16)),
    G12X4_B12X4R12X4_2PLANE_422_UNORM_3PACK16(1000156025, planar(422, R12X4_UNORM_PACK16, R12X4G12X4_UNORM_2PACK16)),
    G12X4_B12X4_R12X4_3PLANE_444_UNORM_3PACK16(1000156026, planar(444, R12X4_UNORM_PACK16, R12X4_UNORM_PACK16)),
    G12X4_B12X4R12X4_2PLANE_444_UNORM_3PACK16(1000330002, planar(444, R12X4_UNORM_PACK16, R12X4G12X4_UNORM_2PACK16)),
    G16B16G16R16_422_UNORM(1000156027, interleaved(R16G16_UNORM, R16G16B16A16_UNORM, "gbgr")),
    B16G16R16G16_422_UNORM(1000156028, interleaved(R16G16_UNORM, R16G16B16A16_UNORM, "bgrg")),
    G16_B16_R16_3PLANE_420_UNORM(1000156029, planar(420, R16_UNORM, R16_UNORM)),
    G16_B16R16_2PLANE_420_UNORM(1000156030, planar(420, R16_UNORM, R16G16_UNORM)),
    G16_B16_R16_3PLANE_422_UNORM(1000156031, planar(422, R16_UNORM, R16_UNORM)),
    G16_B16R16_2PLANE_422_UNORM(1000156032, planar(422, R16_UNORM, R16G16_UNORM)),
    G16_B16_R16_3PLANE_444_UNORM(1000156033, planar(444, R16_UNORM, R16_UNORM)),
    G16_B16R16_2PLANE_444_UNORM(1000330003, planar(444, R16_UNORM, R16G16_UNORM));

    private static final int CORE_NUMBERS = 185;
    private static final Format[] ALL = values();
    private static final @Nullable Format[] CORE = new Format[CORE_NUMBERS];

    static {
        for (Format format : ALL) {
            if (format.number < CORE_NUMBERS) {
                CORE[format.number] = format;
            }
        }
    }

    private final int number;
    private final Channels channels;
    private final Numeric numeric;
    private final int aspects;
    private final Compression compression;
    private final @Nullable Format depthPlane;
    private final @Nullable YcbcrPlanes ycbcr;
    private final int blockWidth;

    Format(int number, Channels channels, Numeric numeric) {
        this(number, channels, numeric, VK_IMAGE_ASPECT_COLOR_BIT);
    }

    Format(int number, Channels channels, Numeric numeric, int aspects) {
        this(number, channels, numeric, aspects, Compression.NONE, null, null);
    }

    Format(int number, Channels decoded, Numeric numeric, Compression compression) {
        this(number, decoded, numeric, VK_IMAGE_ASPECT_COLOR_BIT, compression, null, null);
    }

    Format(int number, Format depth) {
        this(
                number,
                depth.channels,
                depth.numeric,
                depth.aspects | VK_IMAGE_ASPECT_STENCIL_BIT,
                Compression.NONE,
                depth,
                null);
    }

    Format(int number, YcbcrPlanes ycbcr) {
        this(number, ycbcr.block().channels, UNORM, VK_IMAGE_ASPECT_COLOR_BIT, Compression.NONE, null, ycbcr);
    }

    Format(
            int number,
            Channels channels,
            Numeric numeric,
            int aspects,
            Compression compression,
            @Nullable Format depth,
            @Nullable YcbcrPlanes ycbcr) {
        this.number = number;
        this.channels = channels;
        this.numeric = numeric;
        this.aspects = aspects;
        this.compression = compression;
        this.depthPlane = depth;
        this.ycbcr = ycbcr;
        blockWidth = ycbcr != null && ycbcr.interleaved() ? 2 : compression.width;
    }

    /**
     * Returns the format with a {@code VkFormat} number, or null for {@code VK_FORMAT_UNDEFINED} and formats that Bromo
     * lacks.
     */
    public static @Nullable Format of(int number) {
        if (number >= 0 && number < CORE_NUMBERS) {
            return CORE[number];
        }
        for (Format format : ALL) {
            if (format.number == number) {
                return format;
            }
        }
        return null;
    }

    /** An unsigned integer format whose texels have this size. */
    public static Format raw(int bytes) {
        return switch (bytes) {
            case 1 -> R8_UINT;
            case 2 -> R16_UINT;
            case 3 -> R8G8B8_UINT;
            case 4 -> R32_UINT;
            case 6 -> R16G16B16_UINT;
            case 8 -> R32G32_UINT;
            case 12 -> R32G32B32_UINT;
            case 16 -> R32G32B32A32_UINT;
            default -> throw new IllegalArgumentException("no format has texels of " + bytes + " bytes");
        };
    }

    public int number() {
        return number;
    }

    public Numeric numeric() {
        return numeric;
    }

    /** The {@code VkImageAspectFlags} of an image in this format. */
    public int aspects() {
        return aspects;
    }

    public boolean isColor() {
        return aspects == VK_IMAGE_ASPECT_COLOR_BIT;
    }

    public boolean hasDepth() {
        return (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0;
    }

    /** How many parts of an image lie apart in memory. */
    public int planes() {
        return depthPlane != null ? 2 : ycbcr == null || ycbcr.interleaved() ? 1 : ycbcr.count();
    }

    /** The plane that holds an aspect. Several aspects, or one that the format lacks, give the first plane. */
    public int planeOf(int aspect) {
        if (depthPlane != null) {
            return aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0;
        }
        int plane = Integer.numberOfTrailingZeros(aspect / VK_IMAGE_ASPECT_PLANE_0_BIT);
        return plane < planes() ? plane : 0;
    }

    /** The format of one aspect's plane. */
    public Format plane(int aspect) {
        return planeAt(planeOf(aspect));
    }

    Format planeAt(int plane) {
        if (depthPlane != null) {
            return plane == 0 ? depthPlane : S8_UINT;
        }
        return ycbcr == null || ycbcr.interleaved() ? this : ycbcr.format(plane);
    }

    /** The layout of luma and chroma, or null unless they lie apart or differ in resolution. */
    public @Nullable YcbcrPlanes ycbcr() {
        return ycbcr;
    }

    /** Whether its channels have 64 bits. */
    public boolean isWide() {
        return compareTo(R64_UINT) >= 0 && compareTo(R64G64B64A64_SFLOAT) <= 0;
    }

    public Compression compression() {
        return compression;
    }

    public boolean isCompressed() {
        return compression != Compression.NONE;
    }

    /** The size of a texel, or of a compressed block. */
    public int bytes() {
        return isCompressed() ? compression.bytes : channels.bytes;
    }

    public int blockWidth() {
        return blockWidth;
    }

    public int blockHeight() {
        return compression.height;
    }

    /** The number of blocks that cover a row of texels. */
    public int columns(int width) {
        return (width + blockWidth - 1) / blockWidth;
    }

    /** The number of blocks that cover a column of texels. */
    public int rows(int height) {
        return (height + compression.height - 1) / compression.height;
    }

    /** The number of 32-bit words that hold a texel, or a compressed block. */
    public int words() {
        return (bytes() + 3) / 4;
    }

    /** A channel's width, or 0 if the format lacks it. */
    public int bits(int channel) {
        return channels.bits[channel];
    }

    /** The position of a channel's lowest bit in the texel. No channel straddles two words. */
    public int shift(int channel) {
        return channels.shift[channel];
    }

    /** How many unused bits lie below each channel in its 16: 6 for {@code R10X6} and its kin, 4 for {@code R12X4}'s. */
    public int unusedBits() {
        return numeric == UNORM && isColor() ? channels.bits[Channels.UNUSED] : 0;
    }

    public boolean has(int channel) {
        return channels.bits[channel] != 0;
    }

    public boolean isInteger() {
        return numeric == UINT || numeric == SINT;
    }

    /** The type of its decoded channels. */
    public Type type() {
        return isInteger() ? Type.I32 : Type.F32;
    }

    /** The bits of one word of a texel that belong to some channels, given as {@code VkColorComponentFlags}. */
    public int mask(int word, int channelFlags) {
        if (this == E5B9G9R9_UFLOAT_PACK32) {
            return (channelFlags & 7) == 0 ? 0 : -1;
        }
        int mask = 0;
        for (int channel = 0; channel < 4; channel++) {
            if ((channelFlags >> channel & 1) != 0 && has(channel) && shift(channel) / 32 == word) {
                mask |= -1 >>> (32 - bits(channel) - unusedBits()) << (shift(channel) - unusedBits());
            }
        }
        return mask;
    }
}
