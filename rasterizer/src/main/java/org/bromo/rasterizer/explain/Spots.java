package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The watched pixel of each attachment of a rendering.
 *
 * @param colors by index, with null where there is none
 */
public record Spots(
        List<@Nullable Spot> colors,
        @Nullable Spot depth,
        @Nullable Spot stencil) {
    public List<Spot> all() {
        List<@Nullable Spot> given = new ArrayList<>(colors);
        given.add(depth);
        given.add(stencil);
        List<Spot> all = new ArrayList<>();
        for (Spot spot : given) {
            if (spot != null) {
                all.add(spot);
            }
        }
        return all;
    }
}
