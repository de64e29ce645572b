package org.bromo.pipeline.trace;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One reason for which primitives of a draw give no fragment.
 *
 * @param count how many primitives it applies to, or 0 if it concerns the whole draw
 * @param example the one of them that is nearest to the pixel
 * @param distance the pixels from the example to the pixel's centre, for {@link Reason#BESIDE}
 */
public record Miss(Reason reason, long count, @Nullable PrimitiveTrace example, float distance)
        implements Serializable {
    /** The reasons, with the words that follow a primitive or the draw in a report. */
    public enum Reason {
        CONDITION("was skipped by conditional rendering"),
        RENDER_AREA("cannot reach the pixel, which lies outside the rendering's area or layers"),
        NO_PRIMITIVES("has no instance, or too few vertices for a primitive"),
        RASTERIZER_DISCARD("has rasterizer discard enabled"),
        NONE_EMITTED("has shaders that emitted no primitive"),
        NOT_FINITE("dropped for a position that is NaN or infinite"),
        NO_VIEWPORT("dropped for a viewport index that does not exist"),
        OTHER_LAYER("in another layer"),
        CULL_DISTANCE("dropped by a cull distance"),
        CLIP_DISTANCE("cut away by a clip distance"),
        BEHIND("behind the eye, with w <= 0"),
        NEAR("in front of the near plane"),
        FAR("beyond the far plane"),
        LEFT("outside the view, with x < -w"),
        RIGHT("outside the view, with x > w"),
        ABOVE("outside the view, with y < -w"),
        BELOW("outside the view, with y > w"),
        VIEWPORT("cut off at the edge of the viewport, which does not hold the pixel"),
        NO_AREA("without area"),
        CULLED("dropped by face culling"),
        SCISSOR("dropped by the scissor"),
        OUTLINE("around the pixel, but drawn as lines or points"),
        BESIDE("beside the pixel"),
        /** Nothing keeps the primitive from the rasterizer. Only the trace of a vertex has this. */
        NONE("in view");

        public final String words;

        Reason(String words) {
            this.words = words;
        }
    }

    public static Miss ofDraw(Reason reason) {
        return new Miss(reason, 0, null, 0);
    }
}
