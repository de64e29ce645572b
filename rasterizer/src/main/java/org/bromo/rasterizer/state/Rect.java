package org.bromo.rasterizer.state;

/** A rectangle of pixels, given by its top left corner and its size. It is empty if either size is not positive. */
public record Rect(int x, int y, int width, int height) {
    public Rect intersect(Rect other) {
        int left = Math.max(x, other.x);
        int top = Math.max(y, other.y);
        long right = Math.min((long) x + width, (long) other.x + other.width);
        long bottom = Math.min((long) y + height, (long) other.y + other.height);
        return new Rect(left, top, (int) Math.max(right - left, 0), (int) Math.max(bottom - top, 0));
    }

    public boolean isEmpty() {
        return width <= 0 || height <= 0;
    }
}
