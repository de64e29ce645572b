package org.bromo.rasterizer.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.rasterizer.state.Blend;

/** Describes the blending of one attachment as an equation, in the names of Vulkan's enumerations. */
final class BlendText {
    private static final List<String> FACTORS = List.of(
            "ZERO",
            "ONE",
            "SRC_COLOR",
            "ONE_MINUS_SRC_COLOR",
            "DST_COLOR",
            "ONE_MINUS_DST_COLOR",
            "SRC_ALPHA",
            "ONE_MINUS_SRC_ALPHA",
            "DST_ALPHA",
            "ONE_MINUS_DST_ALPHA",
            "CONSTANT_COLOR",
            "ONE_MINUS_CONSTANT_COLOR",
            "CONSTANT_ALPHA",
            "ONE_MINUS_CONSTANT_ALPHA",
            "SRC_ALPHA_SATURATE",
            "SRC1_COLOR",
            "ONE_MINUS_SRC1_COLOR",
            "SRC1_ALPHA",
            "ONE_MINUS_SRC1_ALPHA");

    /** The equation of each basic {@code VkBlendOp}. */
    private static final List<String> EQUATIONS = List.of(
            "src * %1$s + dst * %2$s",
            "src * %1$s - dst * %2$s", "dst * %2$s - src * %1$s", "min(src, dst)", "max(src, dst)");

    private BlendText() {}

    /** Returns the description, which is empty if the colour simply replaces the old one. */
    static String of(Blend blend, int index, Format format) {
        if (index >= blend.attachments().size()) {
            return "no blend state, so no write";
        }
        Blend.Attachment state = blend.attachments().get(index);
        StringBuilder written = new StringBuilder();
        boolean all = true;
        for (int channel = 0; channel < 4; channel++) {
            boolean writes = (state.writeMask() >> channel & 1) != 0;
            written.append(writes ? "RGBA".charAt(channel) : '-');
            all &= writes || !format.has(channel);
        }
        String mixing = mixing(blend, state, format);
        return all ? mixing : mixing + (mixing.isEmpty() ? "" : "; ") + "write mask " + written;
    }

    private static String mixing(Blend blend, Blend.Attachment state, Format format) {
        if (blend.logicOp() != Blend.NO_LOGIC_OP) {
            Numeric numeric = format.numeric();
            boolean applies = format.isInteger() || numeric == Numeric.UNORM || numeric == Numeric.SNORM;
            return applies ? "VkLogicOp " + blend.logicOp() : "";
        }
        if (!state.enabled() || format.isInteger()) {
            return "";
        }
        String color = equation(state.colorOp(), state.sourceColor(), state.destinationColor());
        String alpha = equation(state.alphaOp(), state.sourceAlpha(), state.destinationAlpha());
        String both = color.equals(alpha) ? color : "rgb: " + color + "; alpha: " + alpha;
        return both.contains("CONSTANT")
                ? both + "; constants " + List.of(blend.red(), blend.green(), blend.blue(), blend.alpha())
                : both;
    }

    private static String equation(int operation, int source, int destination) {
        return operation >= 0 && operation <= VK_BLEND_OP_MAX
                ? EQUATIONS.get(operation).formatted(factor(source), factor(destination))
                : "VkBlendOp " + operation;
    }

    private static String factor(int factor) {
        return factor >= 0 && factor < FACTORS.size() ? FACTORS.get(factor) : "VkBlendFactor " + factor;
    }
}
