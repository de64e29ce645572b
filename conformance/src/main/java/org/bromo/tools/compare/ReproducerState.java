package org.bromo.tools.compare;

import static org.bromo.tools.compare.ReproducerText.word;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bromo.tools.replay.Schema;
import org.bromo.tools.replay.Structure;

/** Puts a draw's fixed-function state and a sampler's into AmberScript's words, and notes what has none. */
record ReproducerState(ReproducerText script) {
    /** The state that AmberScript leaves at zero, with the words for what is then missing. */
    private static final Map<String, String> ALWAYS_OFF = new TreeMap<>(Map.ofEntries(
            Map.entry("cullMode", "face culling"),
            Map.entry("frontFace", "clockwise front faces"),
            Map.entry("rasterizerDiscardEnable", "rasterizer discard"),
            Map.entry("depthBoundsTestEnable", "the depth bounds test"),
            Map.entry("logicOpEnable", "logic operations"),
            Map.entry("alphaToCoverageEnable", "alpha to coverage"),
            Map.entry("alphaToOneEnable", "alpha to one"),
            Map.entry("sampleShadingEnable", "sample shading"),
            Map.entry("sampleLocationsEnable", "custom sample locations"),
            Map.entry("provokingVertexMode", "the last vertex as the provoking one"),
            Map.entry("negativeOneToOne", "clip depths from -1 to 1"),
            Map.entry("domainOrigin", "a lower-left tessellation origin")));

    private static final int ALL_CHANNELS = 0xf;

    private static String onOff(Structure state, String member) {
        return state.on(member) ? "on" : "off";
    }

    List<String> lines(Structure state, Structure area, int width, int height) {
        ALWAYS_OFF.forEach((member, what) -> script.omitIf(state.on(member), what));
        boolean hasLines = state.constant("topology").startsWith("LINE")
                || state.constant("polygonMode").equals("LINE");
        script.omitIf(
                hasLines
                        && (state.real("lineWidth") != 1
                                || state.on("lineRasterizationMode")
                                || state.on("stippledLineEnable")),
                "the width, mode and stipple of lines");
        script.omitIf(state.list("pViewports").size() > 1, "several viewports");
        for (Structure rectangle : List.of(area, state.get("pScissors"))) {
            script.omitIf(
                    rectangle.get("offset").on("x")
                            || rectangle.get("offset").on("y")
                            || rectangle.get("extent").integer("width") < width
                            || rectangle.get("extent").integer("height") < height,
                    "a scissor");
        }
        List<String> lines = new ArrayList<>(List.of("FRAMEBUFFER_SIZE " + width + " " + height));
        for (Structure port : state.list("pViewports").stream().limit(1).toList()) {
            lines.add("VIEWPORT %s %s SIZE %s %s MIN_DEPTH %s MAX_DEPTH %s"
                    .formatted(Stream.of("x", "y", "width", "height", "minDepth", "maxDepth")
                            .map(port::real)
                            .toArray()));
        }
        if (state.on("polygonMode")) {
            lines.add("POLYGON_MODE " + word(state.constant("polygonMode")));
        }
        if (state.constant("topology").equals("PATCH_LIST")) {
            lines.add("PATCH_CONTROL_POINTS " + state.integer("patchControlPoints"));
        }
        addDepth(state, lines);
        addStencil(state, lines);
        addBlending(state.list("pAttachments"), lines);
        return lines;
    }

    private static void addDepth(Structure state, List<String> lines) {
        lines.addAll(List.of(
                "DEPTH",
                "  TEST " + onOff(state, "depthTestEnable"),
                "  WRITE " + onOff(state, "depthWriteEnable"),
                "  COMPARE_OP " + word(Schema.constant("VkCompareOp", state.integer("depthCompareOp"))),
                "  CLAMP " + onOff(state, "depthClampEnable")));
        if (state.on("depthBiasEnable")) {
            lines.add("  BIAS constant " + state.real("depthBiasConstantFactor") + " clamp "
                    + state.real("depthBiasClamp") + " slope " + state.real("depthBiasSlopeFactor"));
        }
        lines.add("END");
    }

    private static void addStencil(Structure state, List<String> lines) {
        for (String name : state.on("stencilTestEnable") ? List.of("front", "back") : List.<String>of()) {
            Structure face = state.get(name);
            lines.addAll(List.of(
                    "STENCIL " + name,
                    "  TEST on",
                    "  FAIL_OP " + word(face.constant("failOp")),
                    "  PASS_OP " + word(face.constant("passOp")),
                    "  DEPTH_FAIL_OP " + word(face.constant("depthFailOp")),
                    "  COMPARE_OP " + word(face.constant("compareOp")),
                    "  COMPARE_MASK " + (face.integer("compareMask") & 0xff),
                    "  WRITE_MASK " + (face.integer("writeMask") & 0xff),
                    "  REFERENCE " + (face.integer("reference") & 0xff),
                    "END"));
        }
    }

    private void addBlending(List<Structure> attachments, List<String> lines) {
        script.omitIf(
                attachments.stream().anyMatch(each -> each.integer("colorWriteMask") != ALL_CHANNELS),
                "colour write masks");
        List<List<String>> equations =
                attachments.stream().map(this::equation).distinct().toList();
        script.omitIf(equations.size() > 1, "other blending for each attachment");
        equations.stream().limit(1).forEach(lines::addAll);
    }

    private List<String> equation(Structure blend) {
        if (!blend.on("blendEnable")
                || script.refuseIf(
                        blend.integer("colorBlendOp") > VK_BLEND_OP_MAX, "the options of advanced blending")) {
            return List.of();
        }
        script.omitIf(blend.toString().contains("CONSTANT"), "blend constants");
        return List.of(
                "BLEND",
                "  SRC_COLOR_FACTOR " + word(blend.constant("srcColorBlendFactor")),
                "  DST_COLOR_FACTOR " + word(blend.constant("dstColorBlendFactor")),
                "  COLOR_OP " + word(blend.constant("colorBlendOp")),
                "  SRC_ALPHA_FACTOR " + word(blend.constant("srcAlphaBlendFactor")),
                "  DST_ALPHA_FACTOR " + word(blend.constant("dstAlphaBlendFactor")),
                "  ALPHA_OP " + word(blend.constant("alphaBlendOp")),
                "END");
    }

    /** Returns a sampler's options. The script's images have one level, so the range of levels only chooses the filter. */
    String sampler(Structure info) {
        script.omitIf(info.on("anisotropyEnable") && info.real("maxAnisotropy") > 1, "anisotropic filtering");
        script.omitIf(info.real("mipLodBias") != 0, "a sampler's level-of-detail bias");
        script.omitIf(
                info.chained("VkSamplerReductionModeCreateInfo")
                        .filter(link -> link.on("reductionMode"))
                        .isPresent(),
                "minimum and maximum filtering");
        boolean isCustom = info.constant("borderColor").contains("CUSTOM");
        script.omitIf(isCustom && info.toString().contains("CLAMP_TO_BORDER"), "custom border colours");
        return "MAG_FILTER %s MIN_FILTER %s ADDRESS_MODE_U %s ADDRESS_MODE_V %s ADDRESS_MODE_W %s"
                        .formatted(Stream.of("magFilter", "minFilter", "addressModeU", "addressModeV", "addressModeW")
                                .map(member -> word(info.constant(member)))
                                .toArray())
                + (isCustom ? "" : " BORDER_COLOR " + word(info.constant("borderColor")))
                + " MIN_LOD " + info.real("minLod") + " MAX_LOD " + info.real("maxLod")
                + (info.on("unnormalizedCoordinates") ? " UNNORMALIZED_COORDS" : "")
                + (info.on("compareEnable") ? " COMPARE on COMPARE_OP " + word(info.constant("compareOp")) : "");
    }
}
