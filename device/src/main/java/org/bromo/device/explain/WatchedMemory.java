package org.bromo.device.explain;

import java.util.stream.LongStream;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.Resource;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.bromo.pipeline.trace.TracedResource;
import org.bromo.rasterizer.explain.WatchedTexel;
import org.jspecify.annotations.Nullable;

/**
 * The bytes or the texel that a request names.
 *
 * @param texel the texel, or null for bytes
 */
record WatchedMemory(
        Resource resource,
        Location location,
        long address,
        int bytes,
        @Nullable WatchedTexel texel) {
    /** Whether a subject means a resource. A compressed image has only bytes, and only its number means those. */
    static boolean means(Subject subject, TracedResource resource) {
        return switch (subject) {
            case Subject.Pixel it -> resource.isImage() && resource.isCalled(it.image());
            case Subject.Bytes it ->
                resource.isImage() ? resource.id().equals(it.buffer()) : resource.isCalled(it.buffer());
            case Subject.Vertex _ -> false;
        };
    }

    /** Returns the subject's part of the resource that it means, or null if it has no such part. */
    static @Nullable WatchedMemory of(Subject subject, ResourceIndex.Entry entry, AttachmentNames names) {
        Resource resource = entry.resource();
        if (subject instanceof Subject.Bytes it && it.offset() <= resource.size() - it.size()) {
            Location location = new Location.Bytes(entry.traced(), it.offset(), it.size());
            return new WatchedMemory(resource, location, entry.address() + it.offset(), it.size(), null);
        }
        if (!(subject instanceof Subject.Pixel pixel && resource instanceof Image image)) {
            return null;
        }
        int aspects = image.format().aspects();
        Aspect wanted = pixel.aspect();
        int aspect = wanted == null ? Integer.lowestOneBit(aspects) : ResourceIndex.bit(wanted) & aspects;
        if (aspect == 0 || pixel.level() >= image.levels() || !ResourceIndex.hasTexels(image)) {
            return null;
        }
        Surface surface = image.surface(aspect, pixel.level());
        WatchedTexel texel = names.texel(image, image.debugName(), surface, pixel);
        Location location = texel.attachment().texel();
        return location == null
                ? null
                : new WatchedMemory(
                        image,
                        location,
                        surface.address(pixel.x(), pixel.y(), pixel.layer()),
                        surface.format().bytes(),
                        texel);
    }

    Content read() {
        return texel != null
                ? texel.read()
                : new Content.Bytes(LongStream.range(address, address + bytes)
                        .mapToObj(Native::getByte)
                        .toList());
    }
}
