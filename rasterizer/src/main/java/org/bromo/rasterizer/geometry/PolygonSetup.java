package org.bromo.rasterizer.geometry;

import org.bromo.rasterizer.state.Rect;

/** Sets up what clipping left of a triangle, or a triangle that is too large for a plain record, as a rebased fan. */
final class PolygonSetup {
    private static final int NO_RECORD = -1;

    private final PrimitiveSetup setup;
    private final Rebasing rebasing;

    PolygonSetup(PrimitiveSetup setup, Rebasing rebasing) {
        this.setup = setup;
        this.rebasing = rebasing;
    }

    /**
     * Sets up a fan of triangles that share one rebased record.
     *
     * @param origin the visible point that is nearest to the eye
     */
    void add(ClipVertex[] corners, int count, long area, ClipVertex origin, Rect limits) {
        double offset = depthBias(corners, count);
        // Within a snapping error of the horizon, one plane of 1/w may not stay positive at all corners.
        boolean shared = true;
        for (int i = 0; i < count; i++) {
            shared &= rebasing.inverseW(corners[i]).value() > 0;
        }
        int record = NO_RECORD;
        for (int i = 2; i < count; i++) {
            ClipVertex a = corners[0];
            ClipVertex b = corners[i - 1];
            ClipVertex c = corners[i];
            long part = PrimitiveSetup.area(a, b, c);
            // Snapping can turn a sliver of the fan over, onto pixels that its neighbours cover.
            if (Long.signum(part) != Long.signum(area) || !setup.bound(a.x, a.y, b.x, b.y, c.x, c.y, limits)) {
                continue;
            }
            if (!shared) {
                rebasing.setBasis(a, b, c);
                setup.setSlopes(a, b, c, part);
                record = rebasing.record(rebasing.basis, rebasing.basis.length, origin, offset);
            } else if (record == NO_RECORD) {
                record = rebasing.record(corners, count, origin, offset);
            }
            setup.bin(record, part, a.x, a.y, b.x, b.y, c.x, c.y);
        }
    }

    /**
     * Returns a polygon's depth bias. It also makes the polygon's largest triangle the basis for rebasing, since
     * snapping bends that triangle's planes the least.
     */
    double depthBias(ClipVertex[] corners, int count) {
        long largest = 0;
        for (int k = 2; k < count; k++) {
            for (int j = 1; j < k; j++) {
                for (int i = 0; i < j; i++) {
                    long area = PrimitiveSetup.area(corners[i], corners[j], corners[k]);
                    if (Math.abs(area) > Math.abs(largest)) {
                        largest = area;
                        rebasing.setBasis(corners[i], corners[j], corners[k]);
                    }
                }
            }
        }
        ClipVertex[] basis = rebasing.basis;
        return setup.depthBias(basis[0], basis[1], basis[2], largest);
    }
}
