package org.bromo.tools.amber.runner;

import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.DeviceImage;
import org.bromo.tools.client.HostBuffer;
import org.bromo.tools.client.ImageShape;
import org.bromo.tools.client.LogicalDevice;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.VkClearValue;

/**
 * The contents of one of a script's buffers, which the script may use as a Vulkan buffer, as an image, or as both. The
 * contents are copied between the host, the buffer and the image only when a stale copy is needed.
 */
final class BufferStorage {
    private enum Place {
        HOST,
        BUFFER,
        IMAGE
    }

    private static final int TEXEL_USAGE =
            VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;

    /** One aspect of an element: where it lies in the host's copy, and the stride that it has on the device. */
    private record Plane(int aspect, int offset, int bytes, int stride) {}

    private final ScriptBuffer declared;
    private final Plane inBuffer;
    private final @Nullable HostBuffer buffer;
    private final @Nullable DeviceImage image;
    private final Set<Place> current = EnumSet.of(Place.HOST);
    private final ByteBuffer host;
    private boolean levelsFilled;

    /** The usages are Vulkan's flags. A usage of zero means that no buffer, or no image, is made. */
    BufferStorage(LogicalDevice device, ScriptBuffer declared, int bufferUsage, int imageUsage) {
        this.declared = declared;
        ImageShape shape = declared.shape();
        if (imageUsage != 0 && !DeviceImage.isSupported(device.driver(), shape, imageUsage)) {
            throw Failure.unsupported(shape.width() + "x" + shape.height() + " images of "
                    + declared.type().name() + (shape.samples() > 1 ? " with " + shape.samples() + " samples" : "")
                    + " for the uses of '" + declared.name() + "'");
        }
        host = declared.initialContents();
        // Texels of three components are not padded.
        int stride = (bufferUsage & ~TEXEL_USAGE) == 0
                ? declared.type().texelBytes()
                : declared.type().size();
        inBuffer = new Plane(0, 0, stride, stride);
        buffer = bufferUsage == 0 ? null : HostBuffer.create(device, declared.elements() * stride, bufferUsage);
        image = imageUsage == 0 ? null : new DeviceImage(device, shape, imageUsage, declared.name());
        if (buffer != null) {
            device.name(VK_OBJECT_TYPE_BUFFER, buffer.handle(), declared.name());
        }
    }

    HostBuffer buffer() {
        return Objects.requireNonNull(buffer);
    }

    DeviceImage image() {
        return Objects.requireNonNull(image);
    }

    /** Returns the newest contents. For an image, those are its first level. */
    ByteBuffer read() {
        if (current.add(Place.HOST)) {
            if (current.contains(Place.BUFFER)) {
                unpack(inBuffer, buffer().bytes());
            } else {
                download();
            }
        }
        return host;
    }

    void write(ByteBuffer bytes) {
        host.put(0, bytes, 0, host.limit());
        markWrittenByHost();
    }

    void markWrittenByHost() {
        keepOnly(Place.HOST);
    }

    /** Brings the newest contents to the image or the buffer. */
    void prepare(boolean asImage) {
        Place place = asImage ? Place.IMAGE : Place.BUFFER;
        if (!current.contains(place)) {
            read();
            if (asImage) {
                upload();
            } else {
                pack(inBuffer, buffer().bytes());
            }
            current.add(place);
        }
    }

    /** Brings the newest contents to the buffer and the image, if only the host has them. */
    void prepareAll() {
        if (current.equals(Set.of(Place.HOST))) {
            Stream.of(false, true)
                    .filter(asImage -> (asImage ? image : buffer) != null)
                    .forEach(this::prepare);
        }
    }

    void markWritten(boolean asImage) {
        keepOnly(asImage ? Place.IMAGE : Place.BUFFER);
    }

    private void keepOnly(Place place) {
        current.clear();
        current.add(place);
    }

    private List<Plane> planes() {
        ElementType type = declared.type();
        int aspects = declared.shape().aspects();
        if (Integer.bitCount(aspects) == 1) {
            return List.of(new Plane(aspects, 0, type.texelBytes(), type.texelBytes()));
        }
        int depthBytes = type.field(0).bits() / 8;
        return List.of(
                new Plane(VK_IMAGE_ASPECT_DEPTH_BIT, 0, depthBytes, depthBytes == 2 ? 2 : 4),
                new Plane(VK_IMAGE_ASPECT_STENCIL_BIT, depthBytes, 1, 1));
    }

    /** Fills the image. Its smaller levels get the start of the same texels, as in Amber's own runner. */
    private void upload() {
        if (declared.shape().samples() > 1) {
            clearToFirstTexel();
            return;
        }
        for (Plane plane : planes()) {
            ByteBuffer packed = ByteBuffer.allocate(declared.elements() * plane.stride);
            pack(plane, packed);
            for (int level = 0; level < (levelsFilled ? 1 : declared.shape().levels()); level++) {
                image().upload(plane.aspect, level, packed);
            }
        }
        levelsFilled = true;
    }

    /** Clears the image to its first texel, because Vulkan cannot copy a buffer into a multisampled image. */
    private void clearToFirstTexel() {
        VkClearValue value = VkClearValue.create();
        for (Field channel : declared.type().channels()) {
            long raw = channel.read(host, 0);
            int index = "RGBA".indexOf(channel.channel());
            if (channel.channel() == 'D') {
                value.depthStencil().depth((float) channel.shaded(raw));
            } else if (channel.channel() == 'S') {
                value.depthStencil().stencil((int) raw);
            } else if (channel.kind() == Field.Kind.UINT || channel.kind() == Field.Kind.SINT) {
                value.color().int32(index, (int) raw);
            } else if (index >= 0) {
                value.color().float32(index, (float) channel.shaded(raw));
            }
        }
        image().clear(value);
    }

    private void download() {
        if (declared.shape().samples() > 1 && declared.type().isDepthOrStencil()) {
            throw Failure.badInput("multisampled depth or stencil cannot be read back: '" + declared.name() + "'");
        }
        planes().forEach(plane -> unpack(plane, image().download(plane.aspect, 0, plane.stride)));
    }

    private void pack(Plane plane, ByteBuffer packed) {
        forEachRange(plane, (inHost, inPacked, bytes) -> packed.put(inPacked, host, inHost, bytes));
    }

    private void unpack(Plane plane, ByteBuffer packed) {
        forEachRange(plane, (inHost, inPacked, bytes) -> host.put(inHost, packed, inPacked, bytes));
    }

    private interface RangeCopier {
        void copy(int inHost, int inPacked, int bytes);
    }

    private void forEachRange(Plane plane, RangeCopier copier) {
        int size = declared.type().size();
        if (plane.bytes == size) {
            copier.copy(0, 0, declared.size());
            return;
        }
        for (int i = 0; i < declared.elements(); i++) {
            copier.copy(i * size + plane.offset, i * plane.stride, plane.bytes);
        }
    }
}
