package org.bromo.pipeline.trace;

import java.util.List;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.jspecify.annotations.Nullable;

/** What a trace is about. A resource is given by its debug name or by its {@link TracedResource#id}. */
public sealed interface Subject {
    /**
     * A pixel of every attachment.
     *
     * @param image the image in which transfers and stores to the pixel are traced too, or empty
     * @param aspect that image's aspect, or null for its first
     * @param alone whether renderings to other images may be left out
     */
    record Pixel(
            int x, int y, int layer, String image, @Nullable Aspect aspect, int level, boolean alone)
            implements Subject {
        public Pixel(int x, int y, int layer) {
            this(x, y, layer, "", null, 0, false);
        }
    }

    record Bytes(String buffer, long offset, int size) implements Subject {}

    /**
     * A vertex.
     *
     * @param draw the number, the pipeline or a label of the draws, or empty for the first draw
     * @param index the {@code VertexIndex}, or an element of a mesh shader's vertices
     * @param instance the {@code InstanceIndex}, or null for the draw's first
     * @param workgroup the x, y and z of a mesh shader's workgroup
     */
    record Vertex(String draw, int index, @Nullable Integer instance, int view, List<Integer> workgroup)
            implements Subject {}

    static Subject of(Location location) {
        String id = location.resource().id();
        return switch (location) {
            case Location.Bytes it -> new Bytes(id, it.offset(), it.size());
            case Location.Texel it -> new Pixel(it.x(), it.y(), it.layer(), id, it.aspect(), it.level(), true);
        };
    }
}
