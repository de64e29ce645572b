package org.bromo.tools.amber;

import static org.bromo.tools.client.StateField.*;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.StateField;
import org.bromo.tools.client.StateValues;
import org.lwjgl.vulkan.VK10;

/** Parses VkScript's pipeline state, whose names and values are those of Vulkan's structures. */
final class VkScriptState {
    private static final String FLAG = "true or false";
    private static final String REAL = "a number";
    private static final String INTEGER = "an integer";

    /** A member of Vulkan's. Its kind is one of the constants above, or the prefix of an enumeration's values. */
    private record Member(StateField field, String kind) {}

    private static final Map<String, Member> MEMBERS = new HashMap<>();

    static {
        add("primitiveRestartEnable", PRIMITIVE_RESTART, FLAG);
        add("patchControlPoints", PATCH_CONTROL_POINTS, INTEGER);
        add("depthClampEnable", DEPTH_CLAMP, FLAG);
        add("rasterizerDiscardEnable", RASTERIZER_DISCARD, FLAG);
        add("polygonMode", POLYGON_MODE, "VK_POLYGON_MODE_");
        add("cullMode", CULL_MODE, "VK_CULL_MODE_");
        add("frontFace", FRONT_FACE, "VK_FRONT_FACE_");
        add("depthBiasEnable", DEPTH_BIAS, FLAG);
        add("depthBiasConstantFactor", BIAS_CONSTANT, REAL);
        add("depthBiasClamp", BIAS_CLAMP, REAL);
        add("depthBiasSlopeFactor", BIAS_SLOPE, REAL);
        add("lineWidth", LINE_WIDTH, REAL);
        add("logicOpEnable", LOGIC, FLAG);
        add("logicOp", LOGIC_OP, "VK_LOGIC_OP_");
        add("blendEnable", BLEND, FLAG);
        add("srcColorBlendFactor", SRC_COLOR_FACTOR, "VK_BLEND_FACTOR_");
        add("dstColorBlendFactor", DST_COLOR_FACTOR, "VK_BLEND_FACTOR_");
        add("colorBlendOp", COLOR_OP, "VK_BLEND_OP_");
        add("srcAlphaBlendFactor", SRC_ALPHA_FACTOR, "VK_BLEND_FACTOR_");
        add("dstAlphaBlendFactor", DST_ALPHA_FACTOR, "VK_BLEND_FACTOR_");
        add("alphaBlendOp", ALPHA_OP, "VK_BLEND_OP_");
        add("colorWriteMask", COLOR_WRITE_MASK, "VK_COLOR_COMPONENT_");
        add("depthTestEnable", DEPTH_TEST, FLAG);
        add("depthWriteEnable", DEPTH_WRITE, FLAG);
        add("depthCompareOp", DEPTH_COMPARE_OP, "VK_COMPARE_OP_");
        add("depthBoundsTestEnable", DEPTH_BOUNDS_TEST, FLAG);
        add("minDepthBounds", MIN_DEPTH_BOUNDS, REAL);
        add("maxDepthBounds", MAX_DEPTH_BOUNDS, REAL);
        add("stencilTestEnable", STENCIL_TEST, FLAG);
        addForFaces("failOp", FRONT_FAIL_OP, BACK_FAIL_OP, "VK_STENCIL_OP_");
        addForFaces("passOp", FRONT_PASS_OP, BACK_PASS_OP, "VK_STENCIL_OP_");
        addForFaces("depthFailOp", FRONT_DEPTH_FAIL_OP, BACK_DEPTH_FAIL_OP, "VK_STENCIL_OP_");
        addForFaces("compareOp", FRONT_COMPARE_OP, BACK_COMPARE_OP, "VK_COMPARE_OP_");
        addForFaces("compareMask", FRONT_COMPARE_MASK, BACK_COMPARE_MASK, INTEGER);
        addForFaces("writeMask", FRONT_WRITE_MASK, BACK_WRITE_MASK, INTEGER);
        addForFaces("reference", FRONT_REFERENCE, BACK_REFERENCE, INTEGER);
    }

    private VkScriptState() {}

    private static void add(String name, StateField field, String kind) {
        MEMBERS.put(name, new Member(field, kind));
    }

    private static void addForFaces(String name, StateField front, StateField back, String kind) {
        add("front." + name, front, kind);
        add("back." + name, back, kind);
    }

    /** Takes the value of the member with this name. */
    static void parse(String name, Tokens tokens, StateValues settings) {
        Member member = MEMBERS.get(name);
        if (member == null) {
            throw Failure.badInput("unknown command '" + name + "'");
        }
        double value =
                switch (member.kind) {
                    case FLAG -> tokens.choice(List.of("false", "true", "0", "1")) % 2;
                    case REAL -> tokens.real(name, -Float.MAX_VALUE, Float.MAX_VALUE);
                    case INTEGER ->
                        member.field == PATCH_CONTROL_POINTS
                                ? tokens.integer(name, 1, 32)
                                : (int) new Field('R', 0, Integer.SIZE, Field.Kind.UINT).parse(tokens);
                    default -> enumerated(tokens, member.kind);
                };
        settings.set(member.field, value);
    }

    /** Takes one of an enumeration's values. Only a mask may be a number, or several values with bars between them. */
    private static int enumerated(Tokens tokens, String prefix) {
        boolean isMask = prefix.equals("VK_COLOR_COMPONENT_") || prefix.equals("VK_CULL_MODE_");
        if (isMask && tokens.atNumber()) {
            return tokens.integer("a mask", 0, prefix.equals("VK_CULL_MODE_") ? VK10.VK_CULL_MODE_FRONT_AND_BACK : 0xf);
        }
        StringBuilder names = new StringBuilder(tokens.word("a value that begins " + prefix));
        while (isMask && !tokens.atLineEnd()) {
            names.append(tokens.word("a value"));
        }
        int value = 0;
        for (String name : names.toString().split("\\|", isMask ? -1 : 1)) {
            value |= constant(name, prefix);
        }
        return value;
    }

    private static int constant(String name, String prefix) {
        List<java.lang.reflect.Field> known = Stream.of(VK10.class.getFields())
                .filter(each -> each.getName().startsWith(prefix))
                .toList();
        for (var each : known) {
            if (each.getName().equals(name)) {
                try {
                    return each.getInt(null);
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        throw Failure.badInput(
                "expected one of " + known.stream().map(each -> each.getName()).collect(Collectors.joining(", "))
                        + ", found '" + name + "'");
    }
}
