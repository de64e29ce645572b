package org.bromo.rasterizer.geometry;

/** A vertex of what is left of a primitive after clipping. */
final class ClipVertex {
    // These are the coordinates in clip space. Only clipping sets them.
    double clipX;
    double clipY;
    double clipZ;
    double clipW;

    /** The barycentric weight of the primitive's second vertex. The next field is the third vertex's. */
    double second;

    double third;

    // These are the coordinates in the framebuffer, with x and y in 1/256 pixels.
    int x;
    int y;
    double z;
    double inverseW;

    /** Returns the corner that is nearest to the eye. */
    static ClipVertex nearest(ClipVertex[] corners, int count) {
        ClipVertex nearest = corners[0];
        for (int i = 1; i < count; i++) {
            nearest = corners[i].inverseW > nearest.inverseW ? corners[i] : nearest;
        }
        return nearest;
    }

    void project(ViewportTransform transform) {
        inverseW = 1 / clipW;
        x = ViewportTransform.limited(transform.x(clipX * inverseW));
        y = ViewportTransform.limited(transform.y(clipY * inverseW));
        z = transform.z(clipZ * inverseW);
    }

    void interpolate(ClipVertex from, ClipVertex to, double t) {
        clipX = from.clipX + t * (to.clipX - from.clipX);
        clipY = from.clipY + t * (to.clipY - from.clipY);
        clipZ = from.clipZ + t * (to.clipZ - from.clipZ);
        clipW = from.clipW + t * (to.clipW - from.clipW);
        second = from.second + t * (to.second - from.second);
        third = from.third + t * (to.third - from.third);
    }
}
