package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK13.*;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;

/** What the program has said about its objects: how each was created, their debug names, and what its sets hold. */
public final class Catalogue {
    private final Map<Long, Structure> infos = new HashMap<>();
    private final Map<Long, String> names = new HashMap<>();
    private final Map<Long, DescriptorSet> sets = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();

    /** An object without a debug name is known by its kind and its number among those of that kind. */
    void add(long handle, String kind, Structure info) {
        infos.put(handle, info);
        names.put(handle, kind + " " + counts.merge(kind, 1, Integer::sum));
    }

    void remove(long handle) {
        infos.remove(handle);
        names.remove(handle);
        sets.remove(handle);
    }

    void rename(long handle, String name) {
        if (!name.isEmpty()) {
            names.computeIfPresent(handle, (_, old) -> old.replaceFirst(" ('.*|\\d+)$", "") + " '" + name + "'");
        }
    }

    public boolean has(long handle) {
        return infos.containsKey(handle);
    }

    public Structure info(long handle) {
        Structure info = infos.get(handle);
        if (info == null) {
            throw Failure.badInput("the program uses an object that it has destroyed");
        }
        return info;
    }

    public String name(long handle) {
        return names.getOrDefault(handle, "nothing");
    }

    void addSet(long handle, long layout) {
        sets.put(handle, new DescriptorSet(info(layout)));
    }

    @Nullable
    DescriptorSet set(long handle) {
        return sets.get(handle);
    }

    /** Follows a call of {@code vkUpdateDescriptorSets}. */
    void update(Structure call) {
        for (Structure write : call.list("pDescriptorWrites")) {
            Objects.requireNonNull(set(write.number("dstSet"))).write(write);
        }
        for (Structure copy : call.list("pDescriptorCopies")) {
            Objects.requireNonNull(set(copy.number("dstSet")))
                    .copy(copy, Objects.requireNonNull(set(copy.number("srcSet"))));
        }
    }

    /** Returns the writes that a template makes of its data, which the library has packed. */
    List<Structure> writes(long template, long set, ByteBuffer data) {
        return info(template).list("pDescriptorUpdateEntries").stream()
                .map(entry -> write(entry, data).with("dstSet", set))
                .toList();
    }

    private static Structure write(Structure entry, ByteBuffer data) {
        int type = entry.integer("descriptorType");
        int offset = entry.integer("offset");
        int count = entry.integer("descriptorCount");
        int[] places = IntStream.range(0, count)
                .map(i -> offset + i * entry.integer("stride"))
                .toArray();
        Structure write = entry.as("VkWriteDescriptorSet");
        if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
            byte[] bytes = new byte[count];
            data.get(offset, bytes);
            return write.with(
                    "pNext",
                    Structure.of("VkWriteDescriptorSetInlineUniformBlock").with("pData", bytes));
        }
        if (Descriptor.isTexelBuffer(type)) {
            return write.with(
                    "pTexelBufferView",
                    Arrays.stream(places).mapToLong(data::getLong).toArray());
        }
        boolean isBuffer = Descriptor.isBuffer(type);
        IntFunction<Structure> element = at -> isBuffer
                ? new Decoder(data, 0).read(Schema.layout("VkDescriptorBufferInfo"), at)
                : Structure.of("VkDescriptorImageInfo")
                        .with("sampler", data.getLong(at))
                        .with("imageView", type == VK_DESCRIPTOR_TYPE_SAMPLER ? 0 : data.getLong(at + Long.BYTES));
        return write.with(
                isBuffer ? "pBufferInfo" : "pImageInfo",
                Arrays.stream(places).mapToObj(element).toList());
    }
}
