package org.bromo.device.pipelines;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.bromo.device.capabilities.Identity;
import org.bromo.device.structs.Struct;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The binary form of a shader object (Vulkan, "Binary Shader Code"). It holds the {@link ShaderCode}, because the JVM's
 * own compilation cannot be saved. docs/device.md describes the format.
 */
final class ShaderBinary {
    private static final byte[] UUID = Identity.SHADER_BINARY_UUID.getBytes(US_ASCII);

    /** The checksum follows the UUID and the version, and covers all that follows it. */
    private static final int CHECKSUM = UUID.length + Integer.BYTES;

    private static final int BODY = CHECKSUM + Integer.BYTES;
    private static final int CONSTANT_BYTES = Integer.BYTES + Long.BYTES;

    private ShaderBinary() {}

    static byte[] write(ShaderCode code) {
        byte[] name = code.entryPoint().getBytes(UTF_8);
        Map<Integer, Long> constants = new TreeMap<>(code.specialization().values());
        int[] words = code.module().words();
        int size = BODY + Integer.BYTES * (4 + words.length) + CONSTANT_BYTES * constants.size() + name.length;
        ByteBuffer out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        out.put(UUID).putInt(Identity.SHADER_BINARY_VERSION).putInt(0);
        out.putInt(code.stage().vulkanBit()).putInt(words.length);
        for (int word : words) {
            out.putInt(word);
        }
        out.putInt(constants.size());
        for (Map.Entry<Integer, Long> constant : constants.entrySet()) {
            out.putInt(constant.getKey()).putLong(constant.getValue());
        }
        out.putInt(name.length).put(name);
        return out.putInt(CHECKSUM, checksum(out.array())).array();
    }

    /** Returns null for data that is damaged, or that another driver or build wrote. */
    static @Nullable ShaderCode read(long address, long size) {
        if (size < BODY || size != (int) size) {
            return null;
        }
        byte[] bytes = Struct.bytes(address, (int) size);
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(UUID.length);
        if (!Arrays.equals(bytes, 0, UUID.length, UUID, 0, UUID.length)
                || in.getInt() != Identity.SHADER_BINARY_VERSION
                || in.getInt() != checksum(bytes)) {
            return null;
        }
        try {
            return readBody(in);
        } catch (BufferUnderflowException | SpirvException _) {
            return null;
        }
    }

    private static ShaderCode readBody(ByteBuffer in) {
        Stage stage = Stage.ofVulkanBit(in.getInt());
        int[] words = new int[count(in, Integer.BYTES)];
        for (int i = 0; i < words.length; i++) {
            words[i] = in.getInt();
        }
        Map<Integer, Long> constants = new HashMap<>();
        for (int left = count(in, CONSTANT_BYTES); left > 0; left--) {
            constants.put(in.getInt(), in.getLong());
        }
        byte[] name = new byte[count(in, Byte.BYTES)];
        in.get(name);
        return new ShaderCode(new ShaderModule(words), stage, new String(name, UTF_8), new Specialization(constants));
    }

    /** Reads the length of an array, and throws if the rest of the data cannot hold that array. */
    private static int count(ByteBuffer in, int elementBytes) {
        int count = in.getInt();
        if (Integer.compareUnsigned(count, in.remaining() / elementBytes) > 0) {
            throw new BufferUnderflowException();
        }
        return count;
    }

    private static int checksum(byte[] binary) {
        CRC32C sum = new CRC32C();
        sum.update(binary, BODY, binary.length - BODY);
        return (int) sum.getValue();
    }
}
