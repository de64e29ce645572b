package org.bromo.device.descriptors;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
import static org.lwjgl.vulkan.VK13.VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.bromo.device.acceleration.AccelerationStructure;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.DescriptorSetLayout.Binding;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.ReachedImports;
import org.bromo.device.memory.Releasable;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.BufferView;
import org.bromo.device.resources.Describable;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Sampler;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDescriptorBufferInfo;
import org.bromo.device.structs.VkDescriptorImageInfo;
import org.bromo.device.structs.VkWriteDescriptorSet;
import org.bromo.device.structs.VkWriteDescriptorSetAccelerationStructureKHR;
import org.bromo.device.structs.VkWriteDescriptorSetInlineUniformBlock;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * A {@code VkDescriptorSet}, as a block of native memory that shaders read. Every descriptor is null until it is
 * written, and writing a handle that is not live makes it null again.
 */
public final class DescriptorSet extends VulkanObject implements Releasable {
    /** Searching a larger set would take longer than freeing the memory. */
    private static final int MOST_SEARCHED_BYTES = 4096 * DescriptorRecord.BYTES;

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
        allocation = Allocation.forProgram(bytes + layout.inlineBytes());
        writeFixedParts();
    }

    /**
     * Returns a set in which to prepare a push. The caller must release it.
     *
     * @param earlier the {@link #contents} of the last push, which stay where this one writes nothing
     */
    public static DescriptorSet forPush(DescriptorSetLayout layout, byte[] earlier) {
        DescriptorSet set = new DescriptorSet(layout, 0);
        if (set.bytes > DeviceLimits.PUSH_DESCRIPTORS * DescriptorRecord.BYTES || layout.inlineBytes() > 0) {
            set.release();
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "a pushed set may hold " + DeviceLimits.PUSH_DESCRIPTORS
                            + " descriptors, and no inline uniform block");
        }
        if (earlier.length == set.bytes) {
            Native.write(earlier, 0, set.address(), earlier.length);
            set.writeFixedParts();
        }
        return set;
    }

    private void writeFixedParts() {
        for (Binding binding : layout.bindings()) {
            long first = address() + binding.offset();
            for (int i = 0; i < Math.min(binding.samplers().length, count(binding)); i++) {
                Native.putLong(address(binding, i) + DescriptorRecord.SAMPLER, binding.samplers()[i]);
            }
            if (binding.inline()) {
                long range = address(binding, 0) - Range.BYTES;
                Range.write(range, address(binding, 0), count(binding));
                Native.putLong(first + DescriptorRecord.BUFFER, range);
                Native.putInt(first + DescriptorRecord.BUFFER_RANGE, count(binding));
            }
        }
    }

    public byte[] contents() {
        return Struct.bytes(address(), bytes);
    }

    public long address() {
        return allocation.address();
    }

    /** The size of the descriptors, without the inline uniform blocks that follow them. */
    public int bytes() {
        return bytes;
    }

    private long address(Binding binding, int element) {
        return binding.inline()
                ? address() + bytes + binding.inlineOffset() + Range.BYTES + element
                : address() + binding.offset() + (long) element * DescriptorRecord.BYTES;
    }

    private int count(Binding binding) {
        return binding.variable() ? Math.clamp(variableCount, 0, binding.count()) : binding.count();
    }

    /**
     * Steps through the array elements of an update. An update that is longer than its binding goes on into the next
     * bindings (Vulkan, "Descriptor Set Updates").
     */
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

    /** Applies a write to this set, whatever its {@code dstSet} says. */
    public void write(VkWriteDescriptorSet write) {
        int type = write.descriptorType();
        long source = write.pImageInfo().address();
        int stride = VkDescriptorImageInfo.SIZE;
        var inline = VkWriteDescriptorSetInlineUniformBlock.find(write);
        if (isBuffer(type)) {
            source = write.pBufferInfo().address();
            stride = VkDescriptorBufferInfo.SIZE;
        } else if (isTexelBuffer(type)) {
            source = write.pTexelBufferView();
            stride = Long.BYTES;
        } else if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK && inline != null) {
            source = inline.pData();
        } else if (type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
            var structures = VkWriteDescriptorSetAccelerationStructureKHR.find(write);
            if (structures == null || structures.accelerationStructureCount() < write.descriptorCount()) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "a write lacks its acceleration structures");
            }
            source = structures.pAccelerationStructures();
            stride = Long.BYTES;
        }
        write(write.dstBinding(), write.dstArrayElement(), write.descriptorCount(), type, source, stride);
    }

    /**
     * Writes descriptors from what the application describes at {@code source}: image infos, buffer infos,
     * handles, or the bytes of an inline block, as the type says.
     */
    void write(int binding, int element, int count, int type, long source, long stride) {
        Cursor cursor = new Cursor(binding, element);
        for (int i = 0; i < count; i++) {
            long to = cursor.next();
            long from = source + i * stride;
            if (cursor.binding.inline()) {
                Native.putByte(to, Native.getByte(source + i));
            } else if (isBuffer(type)) {
                writeBuffer(to, new VkDescriptorBufferInfo(from));
            } else if (isTexelBuffer(type)) {
                Native.putLong(
                        to + DescriptorRecord.VIEW, record(Handles.find(Native.getLong(from), BufferView.class)));
            } else if (type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
                AccelerationStructure structure = Handles.find(Native.getLong(from), AccelerationStructure.class);
                Native.putLong(to + DescriptorRecord.BUFFER, 0);
                Native.putLong(to + DescriptorRecord.STRUCTURE, structure == null ? 0 : structure.deviceAddress());
            } else if (isImageOrSampler(type)) {
                writeImage(to, type, new VkDescriptorImageInfo(from), cursor.hasImmutableSampler());
            } else {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN,
                        "Bromo cannot write descriptor type " + type + " to binding " + cursor.binding.number());
            }
        }
    }

    private static boolean isBuffer(int type) {
        return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    }

    private static boolean isImageOrSampler(int type) {
        return (type >= VK_DESCRIPTOR_TYPE_SAMPLER && type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
                || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    }

    private static boolean isTexelBuffer(int type) {
        return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    }

    private static void writeBuffer(long to, VkDescriptorBufferInfo info) {
        Buffer buffer = Handles.find(info.buffer(), Buffer.class);
        long range = buffer == null ? 0 : buffer.clamp(info.offset(), info.range());
        Native.putLong(to + DescriptorRecord.BUFFER, record(buffer));
        Native.putInt(to + DescriptorRecord.BUFFER_OFFSET, range == 0 ? 0 : (int) info.offset());
        Native.putInt(to + DescriptorRecord.BUFFER_RANGE, (int) range);
    }

    private static void writeImage(long to, int type, VkDescriptorImageInfo info, boolean immutableSampler) {
        if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
            ImageView view = Handles.find(info.imageView(), ImageView.class);
            boolean storage = type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
            Native.putLong(to + DescriptorRecord.VIEW, view != null && storage ? view.storageRecord() : record(view));
        }
        if (DescriptorSetLayout.holdsSampler(type) && !immutableSampler) {
            Native.putLong(to + DescriptorRecord.SAMPLER, record(Handles.find(info.sampler(), Sampler.class)));
        }
    }

    private static long record(@Nullable Describable object) {
        return object == null ? 0 : object.record().describe();
    }

    public void copy(int binding, int element, int count, DescriptorSet source, int sourceBinding, int sourceElement) {
        Cursor reader = source.new Cursor(sourceBinding, sourceElement);
        Cursor writer = new Cursor(binding, element);
        for (int i = 0; i < count; i++) {
            long from = reader.next();
            long to = writer.next();
            if (reader.binding.inline() != writer.binding.inline()) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "an inline uniform block is copied to or from descriptors");
            }
            if (writer.hasImmutableSampler()) {
                Native.putLong(to + DescriptorRecord.VIEW, Native.getLong(from + DescriptorRecord.VIEW));
            } else {
                Native.copy(from, to, writer.binding.inline() ? 1 : DescriptorRecord.BYTES);
            }
        }
    }

    /** Whether one of its descriptors, as they are now, may lead to that memory. */
    public boolean mayLeadTo(FreedResource memory) {
        boolean found = bytes > MOST_SEARCHED_BYTES;
        for (long at = address(); at < address() + bytes && !found && !released; at += DescriptorRecord.BYTES) {
            found = memory.isBehind(Native.getLong(at + DescriptorRecord.BUFFER))
                    || memory.isBehind(Native.getLong(at + DescriptorRecord.VIEW));
        }
        return found;
    }

    /** Adds the imported memory to which a set's {@link #contents} lead. */
    public static void reach(byte[] contents, ReachedImports imports) {
        ByteBuffer descriptors = ByteBuffer.wrap(contents).order(ByteOrder.nativeOrder());
        for (int at = 0; at < contents.length; at += DescriptorRecord.BYTES) {
            imports.addDescriptor(
                    descriptors.getLong(at + DescriptorRecord.BUFFER), descriptors.getLong(at + DescriptorRecord.VIEW));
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
