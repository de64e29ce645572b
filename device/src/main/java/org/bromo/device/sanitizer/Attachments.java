package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_DST_ALPHA;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_DST_COLOR;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_SRC_ALPHA;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_ZERO;
import static org.lwjgl.vulkan.VK10.VK_BLEND_OP_REVERSE_SUBTRACT;
import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_ALWAYS;
import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_NEVER;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_KEEP;
import static org.lwjgl.vulkan.VK13.*;

import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shadow.ColorShadow;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;

/** Works out what a draw reads from its attachments, and what it writes to them. */
final class Attachments {
    private static final int COLOR = 7;
    private static final int ALPHA = 8;

    private Attachments() {}

    /**
     * Tells the fragment shader which of its components reach an attachment.
     */
    static void describe(DrawState state, RenderTarget target, long bindings) {
        Blend blend = state.blend();
        int used = state.multisample().alphaToCoverage() ? ALPHA : 0;
        for (int i = 0; i < Math.min(blend.attachments().size(), target.colors().size()); i++) {
            Surface surface = target.colors().get(i);
            int location = blend.locations().get(i);
            if (surface == null || location < 0) {
                continue;
            }
            Blend.Attachment how = blend.attachments().get(i);
            int kept = kept(how, surface.format());
            boolean needsAlpha = blends(how, surface.format())
                    && (isSourceAlpha(how.sourceColor()) || isSourceAlpha(how.destinationColor()));
            used |= (needsAlpha ? kept | ALPHA : kept) << (4 * location);
        }
        Native.putInt(bindings + DrawFacts.USED_COLORS, used);
    }

    private static int kept(Blend.Attachment how, Format format) {
        int kept = 0;
        for (int channel = 0; channel < 4; channel++) {
            kept |= format.has(channel) ? how.writeMask() & 1 << channel : 0;
        }
        return kept;
    }

    private static boolean blends(Blend.Attachment how, Format format) {
        return how.enabled() && (kept(how, format) & COLOR) != 0 && !format.isInteger();
    }

    static ColorShadow.Blending blending(Blend.Attachment how, Format format) {
        boolean usesFactors = how.colorOp() <= VK_BLEND_OP_REVERSE_SUBTRACT && !isDestination(how.sourceColor());
        if (!blends(how, format) || (usesFactors && how.destinationColor() == VK_BLEND_FACTOR_ZERO)) {
            return ColorShadow.Blending.NONE;
        }
        return usesFactors && how.destinationColor() == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA
                ? ColorShadow.Blending.OVER
                : ColorShadow.Blending.ALWAYS;
    }

    private static boolean isSourceAlpha(int factor) {
        return factor == VK_BLEND_FACTOR_SRC_ALPHA || factor == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    }

    private static boolean isDestination(int factor) {
        return switch (factor) {
            case VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR -> true;
            case VK_BLEND_FACTOR_DST_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA -> true;
            default -> factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
        };
    }

    static boolean readsDepth(DepthStencil tests) {
        DepthStencil.DepthTest depth = tests.depthTest();
        return tests.boundsTest() != null || (depth != null && compares(depth.compareOp()));
    }

    /**
     * Whether the stencil test reads the attachment. It is not known which faces a draw shows, so both must read it.
     */
    static boolean readsStencil(DepthStencil tests) {
        DepthStencil.StencilTest stencil = tests.stencilTest();
        return stencil != null && reads(stencil.front()) && reads(stencil.back());
    }

    private static boolean reads(DepthStencil.Stencil face) {
        return compares(face.compareOp()) && face.compareMask() != 0;
    }

    private static boolean compares(int operation) {
        return operation != VK_COMPARE_OP_ALWAYS && operation != VK_COMPARE_OP_NEVER;
    }

    static boolean writesStencil(DepthStencil tests) {
        DepthStencil.StencilTest stencil = tests.stencilTest();
        return stencil != null && (writes(stencil.front()) || writes(stencil.back()));
    }

    private static boolean writes(DepthStencil.Stencil face) {
        return face.writeMask() != 0 && (face.failOp() | face.passOp() | face.depthFailOp()) != VK_STENCIL_OP_KEEP;
    }
}
