package org.bromo.device.descriptors;

import static org.lwjgl.vulkan.EXTDescriptorBuffer.VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
import static org.lwjgl.vulkan.EXTDescriptorBuffer.VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT;
import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK12.VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
import static org.lwjgl.vulkan.VK13.VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
import static org.lwjgl.vulkan.VK14.VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.Allocation;
import org.bromo.device.resources.Sampler;
import org.bromo.device.structs.VkDescriptorSetLayoutBinding;
import org.bromo.device.structs.VkDescriptorSetLayoutBindingFlagsCreateInfo;
import org.bromo.device.structs.VkDescriptorSetLayoutCreateInfo;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Bindings.Storage;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.abi.Range;
import org.jspecify.annotations.Nullable;

/**
 * Lays a set's descriptors out one after another, in the order of their bindings' numbers. An inline uniform block is
 * one buffer descriptor. Its bytes lie behind all descriptors, where no shader can take them for addresses, whatever
 * layout its pipeline was made with.
 */
public final class DescriptorSetLayout extends VulkanObject {
    private final List<Binding> bindings = new ArrayList<>();
    private final int dynamicCount;
    private final long inlineBytes;
    private final @Nullable BufferLayout inBuffer;
    private final byte @Nullable [] embeddedSamplers;

    /**
     * One binding of the layout.
     *
     * @param offset the offset of its first descriptor, in bytes from the set's start
     * @param count the number of descriptors, or of an inline block's bytes; for a variable binding, the most
     * @param dynamicIndex the index of its first dynamic offset within the set, or -1
     * @param samplers the records of its immutable samplers, or none
     * @param inlineOffset the distance from the end of the descriptors to an inline block's {@link Range}, which the
     *     block's bytes follow
     */
    record Binding(
            int number,
            int type,
            int offset,
            int count,
            int dynamicIndex,
            boolean variable,
            long[] samplers,
            long inlineOffset) {
        boolean inline() {
            return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        }

        int descriptors(int elements) {
            return inline() ? 1 : elements;
        }

        /** Returns the offset at which the next binding begins if this one has that many elements. */
        int end(int elements) {
            return offset + descriptors(elements) * DescriptorRecord.BYTES;
        }
    }

    public DescriptorSetLayout(VkDescriptorSetLayoutCreateInfo info) {
        if (Demand.of(info).descriptors() > DeviceLimits.DESCRIPTORS) {
            throw new VulkanException(
                    VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    "a set may hold at most " + DeviceLimits.DESCRIPTORS + " descriptors");
        }
        Map<Long, Integer> order = new TreeMap<>();
        for (int i = 0; i < info.bindingCount(); i++) {
            order.put(Integer.toUnsignedLong(info.pBindings(i).binding()), i);
        }
        int offset = 0;
        int dynamic = 0;
        long inline = 0;
        for (int i : order.values()) {
            VkDescriptorSetLayoutBinding given = info.pBindings(i);
            int type = given.descriptorType();
            int count = given.descriptorCount();
            boolean isDynamic = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                    || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
            Binding binding = new Binding(
                    given.binding(),
                    type,
                    offset,
                    count,
                    isDynamic ? dynamic : -1,
                    isVariable(info, i),
                    samplers(given),
                    inline);
            bindings.add(binding);
            offset = binding.end(count);
            dynamic += isDynamic ? count : 0;
            inline += binding.inline() ? Range.BYTES + Allocation.align(count, Range.BYTES) : 0;
        }
        inlineBytes = inline;
        dynamicCount = dynamic;
        boolean embeds = (info.flags() & VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT) != 0;
        boolean pushes = (info.flags() & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT) != 0;
        boolean buffered = (info.flags() & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) != 0;
        // Pushed descriptors and embedded samplers need no buffer, so they stay in the device's own memory.
        inBuffer = buffered && !embeds && !pushes ? new BufferLayout(bindings) : null;
        embeddedSamplers = embeds ? embed(offset) : null;
    }

    private byte[] embed(int bytes) {
        if (bytes > DeviceLimits.EMBEDDED_SAMPLERS * DescriptorRecord.BYTES) {
            throw new VulkanException(
                    VK_ERROR_OUT_OF_DEVICE_MEMORY, "maxEmbeddedImmutableSamplers is " + DeviceLimits.EMBEDDED_SAMPLERS);
        }
        ByteBuffer descriptors = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
        for (Binding binding : bindings) {
            for (int i = 0; i < binding.samplers.length; i++) {
                descriptors.putLong(binding.end(i) + DescriptorRecord.SAMPLER, binding.samplers[i]);
            }
        }
        return descriptors.array();
    }

    /** Returns the descriptors of a layout of embedded samplers, in the form of a pushed set. */
    public byte[] embeddedSamplers() {
        if (embeddedSamplers == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the set's layout was not created for embedded samplers");
        }
        return embeddedSamplers;
    }

    /** Returns the size of a set in a descriptor buffer. A layout whose sets never lie in one has a size of zero. */
    public int bufferBytes() {
        return inBuffer == null ? 0 : inBuffer.bytes();
    }

    /** Returns the offset of a binding in a descriptor buffer, as {@link #bufferBytes} does the size. */
    public int bufferOffset(int number) {
        int index = indexOf(number);
        return inBuffer == null ? 0 : inBuffer.offset(index);
    }

    /** Tells the compiler where the bindings lie, given the number of their set. */
    void describe(int set, List<Bindings.Binding> all) {
        for (int i = 0; i < bindings.size(); i++) {
            Binding binding = bindings.get(i);
            if (inBuffer == null) {
                int count = binding.descriptors(binding.count);
                all.add(new Bindings.Binding(set, binding.number, binding.offset, count, binding.dynamicIndex));
            } else {
                Storage storage = binding.inline() ? Storage.INLINE_IN_BUFFER : Storage.BUFFER;
                all.add(new Bindings.Binding(set, binding.number, inBuffer.offset(i), binding.count, -1, storage));
            }
        }
    }

    /** How many descriptors a layout asks for in all, and how many more its variable binding could be given. */
    public record Demand(long descriptors, long variableLimit) {
        public static Demand of(VkDescriptorSetLayoutCreateInfo info) {
            long fixed = 0;
            long variable = -1;
            long inlineBytes = 0;
            for (int i = 0; i < info.bindingCount(); i++) {
                long count = Integer.toUnsignedLong(info.pBindings(i).descriptorCount());
                if (info.pBindings(i).descriptorType() == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
                    // An inline block's count is in bytes, and the block is one descriptor.
                    fixed += count > DeviceLimits.INLINE_BLOCK_BYTES ? DeviceLimits.DESCRIPTORS + 1 : 1;
                    inlineBytes = isVariable(info, i) ? DeviceLimits.INLINE_BLOCK_BYTES : inlineBytes;
                } else if (isVariable(info, i)) {
                    variable = count;
                } else {
                    fixed += count;
                }
            }
            return variable < 0
                    ? new Demand(fixed, inlineBytes)
                    : new Demand(fixed + variable, Math.max(DeviceLimits.DESCRIPTORS - fixed, 0));
        }
    }

    private static boolean isVariable(VkDescriptorSetLayoutCreateInfo info, int index) {
        VkDescriptorSetLayoutBindingFlagsCreateInfo flags = VkDescriptorSetLayoutBindingFlagsCreateInfo.find(info);
        return flags != null
                && index < flags.bindingCount()
                && (flags.pBindingFlags(index) & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
    }

    private static long[] samplers(VkDescriptorSetLayoutBinding binding) {
        // For any other type, the pointer is ignored and may be anything.
        boolean immutable = holdsSampler(binding.descriptorType()) && binding.pImmutableSamplers() != 0;
        long[] records = new long[immutable ? binding.descriptorCount() : 0];
        for (int i = 0; i < records.length; i++) {
            records[i] = Handles.get(binding.pImmutableSamplers(i), Sampler.class)
                    .record()
                    .address();
        }
        return records;
    }

    static boolean holdsSampler(int type) {
        return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }

    List<Binding> bindings() {
        return bindings;
    }

    /** Returns the position of a binding number in {@link #bindings}. */
    int indexOf(int number) {
        int low = 0;
        int high = bindings.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int comparison = Integer.compareUnsigned(bindings.get(middle).number(), number);
            if (comparison == 0) {
                return middle;
            } else if (comparison < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        throw new VulkanException(VK_ERROR_UNKNOWN, "the descriptor set has no binding " + number);
    }

    int dynamicCount() {
        return dynamicCount;
    }

    long inlineBytes() {
        return inlineBytes;
    }
}
