package org.bromo.device.sanitizer;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.bromo.device.handles.Handles;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.Resource;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/** Finds the buffers and images at an address, for the words of findings. It searches all of a program's objects. */
final class ResourceNames {
    private static final int MOST_ALIASES = 3;

    private ResourceNames() {}

    private static List<Resource> at(long address) {
        return Handles.all(Resource.class).stream()
                .filter(resource -> resource.isBound()
                        && !resource.memory().isReleased()
                        && Long.compareUnsigned(address - resource.address(), resource.size()) < 0)
                .sorted(Comparator.comparing(
                                (Resource resource) -> resource.debugName().isEmpty())
                        .thenComparingLong(Resource::size))
                .limit(MOST_ALIASES)
                .toList();
    }

    /** Returns words such as "buffer 'lights'", or "an unnamed image". */
    static String of(Resource resource) {
        String noun = resource instanceof Image ? "image" : "buffer";
        return resource.debugName().isEmpty() ? "an unnamed " + noun : noun + " '" + resource.debugName() + "'";
    }

    static @Nullable String named(long address) {
        String names = at(address).stream()
                .filter(resource -> !resource.debugName().isEmpty())
                .map(ResourceNames::of)
                .collect(Collectors.joining(" or "));
        return names.isEmpty() ? null : names;
    }

    static String place(long address) {
        String places = at(address).stream()
                .map(resource -> within(resource, address) + " of " + of(resource))
                .distinct()
                .collect(Collectors.joining(" or "));
        return places.isEmpty() ? "a byte of device memory" : places;
    }

    private static String within(Resource resource, long address) {
        if (resource instanceof Image image) {
            for (int aspect : image.planeAspects()) {
                for (int level = 0; level < image.levels(); level++) {
                    Surface surface = image.surface(aspect, level);
                    if (Long.compareUnsigned(address - surface.address(), surface.bytes()) < 0) {
                        return texel(surface, address - surface.address()) + (level == 0 ? "" : " of level " + level);
                    }
                }
            }
        }
        return "byte " + (address - resource.address());
    }

    private static String texel(Surface surface, long offset) {
        Format format = surface.format();
        long inSample = offset % surface.layerPitch() % surface.samplePitch();
        long x = inSample % surface.rowPitch() / format.bytes() * format.blockWidth();
        long y = inSample / surface.rowPitch() * format.blockHeight();
        return "texel (" + x + ", " + y + (surface.layers() > 1 ? ", " + offset / surface.layerPitch() : "") + ")";
    }
}
