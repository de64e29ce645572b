package org.bromo.device.explain;

import java.util.HashMap;
import java.util.Map;
import org.bromo.device.resources.Image;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.bromo.rasterizer.explain.WatchedTexel;
import org.jspecify.annotations.Nullable;

/** Gives each watched texel of a device the {@link TracedAttachment} by which reports know it. */
final class AttachmentNames {
    /** Identifies a texel. It takes both, because images may share memory. */
    private record Part(@Nullable Image image, long address) {}

    private final String device;
    private final Map<Part, String> keys = new HashMap<>();

    /** The name of the device must differ from those of all others. */
    AttachmentNames(String device) {
        this.device = device;
    }

    /** The image is null for samples that exist only during a rendering. */
    WatchedTexel texel(@Nullable Image image, String name, Surface surface, Subject.Pixel pixel) {
        boolean inside = surface.holds(pixel.x(), pixel.y(), pixel.layer());
        long address = inside ? surface.address(pixel.x(), pixel.y(), pixel.layer()) : surface.address();
        Aspect aspect = surface.format().hasDepth() ? Aspect.DEPTH : Aspect.STENCIL;
        return new WatchedTexel(
                new TracedAttachment(
                        keys.computeIfAbsent(new Part(image, address), _ -> device + "#" + keys.size()),
                        name,
                        surface.format().isColor() ? Aspect.COLOR : aspect,
                        surface.format().name(),
                        surface.width(),
                        surface.height(),
                        surface.samples(),
                        inside && image != null && image.isBound()
                                ? ResourceIndex.texel(ResourceIndex.entry(image), address)
                                : null),
                surface,
                pixel);
    }
}
