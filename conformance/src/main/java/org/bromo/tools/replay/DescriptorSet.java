package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a descriptor set holds, apart from inline uniform blocks. */
final class DescriptorSet {
    private final NavigableMap<Integer, Structure> bindings = new TreeMap<>();
    private final Map<Integer, SortedMap<Integer, Descriptor>> contents = new HashMap<>();

    private record Place(int binding, int element) {}

    DescriptorSet(Structure layout) {
        layout.list("pBindings").forEach(binding -> bindings.put(binding.integer("binding"), binding));
        bindings.forEach((number, binding) -> {
            long[] samplers = binding.handles("pImmutableSamplers");
            for (int i = 0; i < samplers.length; i++) {
                elements(number).put(i, new Descriptor(binding.integer("descriptorType"), 0, samplers[i], 0, 0));
            }
        });
    }

    private SortedMap<Integer, Descriptor> elements(int binding) {
        return contents.computeIfAbsent(binding, _ -> new TreeMap<>());
    }

    /** An update that passes the end of a binding goes on in the next. */
    private Place place(int binding, int element) {
        Place place = new Place(binding, element);
        for (Structure each : bindings.tailMap(binding, true).values()) {
            place = new Place(each.integer("binding"), place.element);
            if (place.element < each.integer("descriptorCount")) {
                break;
            }
            place = new Place(place.binding, place.element - each.integer("descriptorCount"));
        }
        return place;
    }

    private void put(Structure update, int index, Descriptor given) {
        Place place = place(update.integer("dstBinding"), update.integer("dstArrayElement") + index);
        Structure binding = bindings.get(place.binding);
        long[] fixed = binding == null ? new long[0] : binding.handles("pImmutableSamplers");
        long sampler = place.element < fixed.length ? fixed[place.element] : given.sampler();
        elements(place.binding)
                .put(
                        place.element,
                        new Descriptor(given.type(), given.object(), sampler, given.offset(), given.range()));
    }

    void write(Structure write) {
        int type = write.integer("descriptorType");
        int index = 0;
        for (Structure image : write.list("pImageInfo")) {
            long view = type == VK_DESCRIPTOR_TYPE_SAMPLER ? 0 : image.number("imageView");
            long sampler = type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ? image.number("sampler") : 0;
            put(write, index++, new Descriptor(type, view, sampler, 0, 0));
        }
        for (Structure range : write.list("pBufferInfo")) {
            put(
                    write,
                    index++,
                    new Descriptor(type, range.number("buffer"), 0, range.number("offset"), range.number("range")));
        }
        for (long view : write.handles("pTexelBufferView")) {
            put(write, index++, new Descriptor(type, view, 0, 0, 0));
        }
    }

    void copy(Structure copy, DescriptorSet source) {
        for (int i = 0; i < copy.integer("descriptorCount"); i++) {
            Place from = source.place(copy.integer("srcBinding"), copy.integer("srcArrayElement") + i);
            Descriptor descriptor = source.elements(from.binding).get(from.element);
            if (descriptor != null) {
                put(copy, i, descriptor);
            }
        }
    }

    /** Returns how many dynamic offsets the bindings below this one take. */
    int dynamicBefore(int binding) {
        return bindings.headMap(binding).values().stream()
                .filter(each -> Descriptor.isDynamic(each.integer("descriptorType")))
                .mapToInt(each -> each.integer("descriptorCount"))
                .sum();
    }

    /** Returns a binding's written elements. The dynamic offsets, which begin at {@code first}, are added to them. */
    SortedMap<Integer, Descriptor> read(int binding, int[] offsets, int first) {
        SortedMap<Integer, Descriptor> found = new TreeMap<>(elements(binding));
        found.replaceAll((element, each) -> Descriptor.isDynamic(each.type())
                ? new Descriptor(
                        each.type(),
                        each.object(),
                        0,
                        each.offset() + Integer.toUnsignedLong(offsets[first + dynamicBefore(binding) + element]),
                        each.range())
                : each);
        return found;
    }
}
