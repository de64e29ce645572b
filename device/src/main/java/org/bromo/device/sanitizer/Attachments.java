package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.VK13.*;

import java.util.List;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/** Works out what a draw reads from its attachments, and what it writes to them. */
final class Attachments {
    private static final int COLOR = 7;
    private static final int ALPHA = 8;

    private Attachments() {}

    /**
     * Tells the fragment shader which of its components reach an attachment, and which colours are blended with
     * undefined contents.
     */
    static void describe(DrawState state, RenderTarget target, UndefinedContents undefined, long bindings) {
        Blend blend = state.blend();
        int used = state.multisample().alphaToCoverage() ? ALPHA : 0;
        for (int i = 0; i < Math.min(blend.attachments().size(), target.colors().size()); i++) {
            Surface surface = target.colors().get(i);
            int location = blend.locations().get(i);
            if (surface == null || location < 0) {
                continue;
            }
            Blend.Attachment how = blend.attachments().get(i);
            int kept = 0;
            for (int channel = 0; channel < 4; channel++) {
                kept |= surface.format().has(channel) ? how.writeMask() & 1 << channel : 0;
            }
            boolean blends =
                    how.enabled() && (kept & COLOR) != 0 && !surface.format().isInteger();
            boolean needsAlpha = blends && (isSourceAlpha(how.sourceColor()) || isSourceAlpha(how.destinationColor()));
            used |= (needsAlpha ? kept | ALPHA : kept) << (4 * location);
            if (blends && undefined.holds(surface)) {
                boolean usesFactors =
                        how.colorOp() <= VK_BLEND_OP_REVERSE_SUBTRACT && !isDestination(how.sourceColor());
                if (usesFactors && how.destinationColor() == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA) {
                    DrawFacts.set(bindings, DrawFacts.OVER_UNDEFINED, location);
                } else if (!usesFactors || how.destinationColor() != VK_BLEND_FACTOR_ZERO) {
                    DrawFacts.set(bindings, DrawFacts.BLENDED_WITH_UNDEFINED, location);
                }
            }
        }
        Native.putInt(bindings + DrawFacts.USED_COLORS, used);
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

    static void write(DrawState state, RenderTarget target, UndefinedContents undefined) {
        List<Blend.Attachment> blends = state.blend().attachments();
        for (int i = 0; i < Math.min(blends.size(), target.colors().size()); i++) {
            write(undefined, target.colors().get(i), blends.get(i).writeMask() != 0);
        }
        DepthStencil tests = state.depthStencil();
        write(undefined, target.depth(), tests.writesDepth());
        write(undefined, target.stencil(), tests.stencilTest() != null);
    }

    private static void write(UndefinedContents undefined, @Nullable Surface surface, boolean writes) {
        if (surface != null && writes) {
            undefined.write(surface);
        }
    }
}
