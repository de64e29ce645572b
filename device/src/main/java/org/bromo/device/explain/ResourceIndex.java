package org.bromo.device.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.bromo.device.handles.Handles;
import org.bromo.device.memory.Heap;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Resource;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sampling.ViewRecord;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.bromo.pipeline.trace.TracedResource;
import org.jspecify.annotations.Nullable;

/** Finds a device's buffers and images by their addresses. It lists them anew for each submission that asks. */
final class ResourceIndex implements TraceRecorder.Resolver {
    /** A resource whose memory is there, with its first address. */
    record Entry(Resource resource, TracedResource traced, long address) {
        boolean holds(long wanted) {
            return wanted >= address && wanted - address < resource.size();
        }
    }

    private final Heap heap;
    private @Nullable List<Entry> entries;

    /** The resources in which addresses were found, which are few and likely to be asked for again. */
    private final List<Entry> recent = new ArrayList<>();

    /** The image of each view, by the address of the view's record. */
    private @Nullable Map<Long, Image> views;

    ResourceIndex(Heap heap) {
        this.heap = heap;
    }

    synchronized void forget() {
        entries = null;
        views = null;
        recent.clear();
    }

    /** Returns all resources. Where several share an address, the one that is most likely meant comes first. */
    synchronized List<Entry> all() {
        if (entries == null) {
            entries = Handles.all(Resource.class).stream()
                    .filter(each -> hasMemory(each) && each.memory().isIn(heap))
                    .map(ResourceIndex::entry)
                    .sorted(Comparator.<Entry, Boolean>comparing(
                                    each -> each.traced.name().isEmpty())
                            .thenComparingLong(each -> each.resource.size()))
                    .toList();
        }
        return entries;
    }

    static boolean hasMemory(Resource resource) {
        return resource.isBound() && !resource.memory().isReleased();
    }

    static Entry entry(Resource resource) {
        String shape = resource.size() + " bytes";
        if (resource instanceof Image image) {
            Surface first = image.surface(Integer.lowestOneBit(image.format().aspects()), 0);
            shape = image.format() + ", " + first.width() + "x" + first.height()
                    + (first.layers() > 1 ? "x" + first.layers() : "")
                    + (image.levels() > 1 ? ", " + image.levels() + " levels" : "");
        }
        return new Entry(
                resource,
                new TracedResource(resource.number(), resource.debugName(), resource instanceof Image, shape),
                resource.address());
    }

    @Override
    public synchronized @Nullable Location locate(long address, int bytes, long view) {
        Image viewed = view == 0 ? null : imageOf(view);
        // Images and buffers may share memory. Only a view leads to an image, and only to its own.
        Entry entry = find(each -> each.holds(address)
                && (viewed == null ? each.resource instanceof Buffer : each.resource.equals(viewed)));
        return entry == null ? null : locate(entry, address, bytes);
    }

    /** Locates the source of a transfer, which may be an image or a buffer. */
    synchronized @Nullable Location locateAny(long address, int bytes) {
        Entry entry = find(each -> each.holds(address));
        return entry == null ? null : locate(entry, address, bytes);
    }

    private @Nullable Entry find(Predicate<Entry> test) {
        for (Entry entry : recent) {
            if (test.test(entry)) {
                return entry;
            }
        }
        Optional<Entry> found = all().stream().filter(test).findFirst();
        found.ifPresent(recent::add);
        return found.orElse(null);
    }

    private @Nullable Image imageOf(long record) {
        if (views == null) {
            views = new HashMap<>();
            for (ImageView view : Handles.all(ImageView.class)) {
                views.put(view.record().address(), view.image());
                views.put(view.record().address() + ViewRecord.INNER_BYTES, view.image());
            }
        }
        return views.get(record);
    }

    static Location locate(Entry entry, long address, int bytes) {
        Location.Texel texel = texel(entry, address);
        return texel != null ? texel : new Location.Bytes(entry.traced, address - entry.address, bytes);
    }

    /** Returns the texel whose first sample holds an address, or null if the resource has no plain texels. */
    static Location.@Nullable Texel texel(Entry entry, long address) {
        if (!(entry.resource instanceof Image image) || !hasTexels(image)) {
            return null;
        }
        for (Aspect aspect : Aspect.values()) {
            for (int level = 0; (image.format().aspects() & bit(aspect)) != 0 && level < image.levels(); level++) {
                int[] at = position(image.surface(bit(aspect), level), address);
                if (at != null) {
                    return new Location.Texel(entry.traced, aspect, level, at[0], at[1], at[2]);
                }
            }
        }
        return null;
    }

    static boolean hasTexels(Image image) {
        return !image.format().isCompressed() && image.format().ycbcr() == null;
    }

    /** Returns the x, the y and the layer of the texel or the block that holds an address, or null if none does. */
    static int @Nullable [] position(Surface surface, long address) {
        long offset = address - surface.address();
        if (offset < 0 || offset >= surface.bytes()) {
            return null;
        }
        long layer = surface.layers() > 1 ? offset / surface.layerPitch() : 0;
        offset -= layer * surface.layerPitch();
        Format format = surface.format();
        int y = (int) (offset / surface.rowPitch()) * format.blockHeight();
        int x = (int) (offset % surface.rowPitch() / format.bytes()) * format.blockWidth();
        return surface.holds(x, y, (int) layer) ? new int[] {x, y, (int) layer} : null;
    }

    /** Returns the {@code VkImageAspectFlagBits} of an aspect. */
    static int bit(Aspect aspect) {
        return switch (aspect) {
            case COLOR -> VK_IMAGE_ASPECT_COLOR_BIT;
            case DEPTH -> VK_IMAGE_ASPECT_DEPTH_BIT;
            case STENCIL -> VK_IMAGE_ASPECT_STENCIL_BIT;
        };
    }
}
