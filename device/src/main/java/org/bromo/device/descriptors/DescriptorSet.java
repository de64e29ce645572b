package org.bromo.device.descriptors;

import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.bromo.device.descriptors.DescriptorSetLayout.Binding;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.Releasable;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.BufferView;
import org.bromo.device.resources.Describable;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Sampler;
import org.bromo.device.structs.VkDescriptorBufferInfo;
import org.bromo.device.structs.VkDescriptorImageInfo;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Descriptor;
import org.jspecify.annotations.Nullable;

/** Every descriptor is null until it is written, and writing a handle that is not live makes it null again. */
public final class DescriptorSet extends VulkanObject implements Releasable {
    private final DescriptorSetLayout layout;
    private final int variableCount;
    private final int bytes;
    private final Allocation allocation;
    private volatile boolean released;

    DescriptorSet(DescriptorSetLayout layout, int variableCount) {
        this.layout = layout;
        this.variableCount = variableCount;
        List<Binding> bindings = layout.bindings();
        bytes = bindings.isEmpty() ? 0 : bindings.getLast().end(count(bindings.getLast()));
        allocation = new Allocation(bytes);
        for (Binding binding : bindings) {
            for (int i = 0; i < Math.min(binding.samplers().length, count(binding)); i++) {
                Native.putLong(address(binding, i) + Descriptor.SAMPLER, binding.samplers()[i]);
            }
        }
    }

    public long address() {
        return allocation.address();
    }

    public int bytes() {
        return bytes;
    }

    private long address(Binding binding, int element) {
        return address() + binding.offset() + (long) element * binding.elementBytes();
    }

    private int count(Binding binding) {
        return binding.variable() ? Math.clamp(variableCount, 0, binding.count()) : binding.count();
    }

    /** Steps through elements. An update that is longer than its binding goes on into the next ones. */
    private final class Cursor {
        private int index;
        private Binding binding;
        private long element;

        Cursor(int number, int firstElement) {
            index = layout.indexOf(number);
            binding = layout.bindings().get(index);
            element = Integer.toUnsignedLong(firstElement) - 1;
        }

        long next() {
            element++;
            while (element >= count(binding)) {
                element -= count(binding);
                if (++index == layout.bindings().size()) {
                    throw new VulkanException(VK_ERROR_UNKNOWN, "an update runs past the end of the descriptor set");
                }
                binding = layout.bindings().get(index);
            }
            return address(binding, (int) element);
        }

        boolean hasImmutableSampler() {
            return binding.samplers().length > 0;
        }
    }

    /**
     * Writes descriptors from what the application describes at {@code source}: image infos, buffer infos, buffer view
     * handles, or the bytes of an inline block, as the type says.
     */
    public void write(int binding, int element, int count, int type, long source, long stride) {
        Cursor cursor = new Cursor(binding, element);
        for (int i = 0; i < count; i++) {
            long to = cursor.next();
            long from = source + i * stride;
            if (cursor.binding.inline()) {
                Native.putByte(to, Native.getByte(source + i));
            } else if (isBuffer(type)) {
                writeBuffer(to, new VkDescriptorBufferInfo(from));
            } else if (isTexelBuffer(type)) {
                Native.putLong(to + Descriptor.RESOURCE, record(Handles.find(Native.getLong(from), BufferView.class)));
            } else {
                writeImage(to, type, new VkDescriptorImageInfo(from), cursor.hasImmutableSampler());
            }
        }
    }

    public static boolean isBuffer(int type) {
        return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    }

    public static boolean isTexelBuffer(int type) {
        return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    }

    private static void writeBuffer(long to, VkDescriptorBufferInfo info) {
        Buffer buffer = Handles.find(info.buffer(), Buffer.class);
        long range = buffer == null ? 0 : buffer.clamp(info.offset(), info.range());
        Native.putLong(to + Descriptor.RESOURCE, record(buffer));
        Native.putInt(to + Descriptor.BUFFER_OFFSET, range == 0 ? 0 : (int) info.offset());
        Native.putInt(to + Descriptor.BUFFER_RANGE, (int) range);
    }

    private static void writeImage(long to, int type, VkDescriptorImageInfo info, boolean immutableSampler) {
        if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
            Native.putLong(to + Descriptor.RESOURCE, record(Handles.find(info.imageView(), ImageView.class)));
        }
        if (DescriptorSetLayout.holdsSampler(type) && !immutableSampler) {
            Native.putLong(to + Descriptor.SAMPLER, record(Handles.find(info.sampler(), Sampler.class)));
        }
    }

    private static long record(@Nullable Describable object) {
        return object == null ? 0 : object.record().address();
    }

    public void copy(int binding, int element, int count, DescriptorSet source, int sourceBinding, int sourceElement) {
        Cursor reader = source.new Cursor(sourceBinding, sourceElement);
        Cursor writer = new Cursor(binding, element);
        for (int i = 0; i < count; i++) {
            long from = reader.next();
            long to = writer.next();
            if (reader.binding.type() != writer.binding.type()) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "descriptors are copied between bindings of two types");
            }
            Native.copy(from, to, writer.hasImmutableSampler() ? Descriptor.SAMPLER : writer.binding.elementBytes());
        }
    }

    @Override
    public void release() {
        released = true;
        allocation.free();
    }

    @Override
    public boolean isReleased() {
        return released;
    }
}
