package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.trace.Subject;
import org.jspecify.annotations.Nullable;

/**
 * The watched pixel of each attachment of a rendering.
 *
 * @param colors the colour attachments by index, with null where there is none
 * @param isMultiview whether the pixel's layer is a view
 */
public record WatchedAttachments(
        List<@Nullable WatchedTexel> colors,
        @Nullable WatchedTexel depth,
        @Nullable WatchedTexel stencil,
        Subject.Pixel pixel,
        boolean isMultiview) {
    public List<WatchedTexel> all() {
        List<@Nullable WatchedTexel> given = new ArrayList<>(colors);
        given.add(depth);
        given.add(stencil);
        List<WatchedTexel> all = new ArrayList<>();
        for (WatchedTexel texel : given) {
            if (texel != null) {
                all.add(texel);
            }
        }
        return all;
    }
}
