package org.bromo.rasterizer.acceleration;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/**
 * The serialised form of a structure (Vulkan, "Copying Acceleration Structures"). The header that Vulkan defines lists the
 * reference of each instance, and the structure's own bytes follow.
 */
public final class Serialization {
    /** The header begins with the two UUIDs by which a driver knows its own data. */
    public static final int VERSION_BYTES = 32;

    private static final int SERIALIZED_SIZE = 32;
    private static final int STRUCTURE_SIZE = 40;
    private static final int REFERENCE_COUNT = 48;
    private static final int REFERENCES = 56;

    private Serialization() {}

    public static long size(BuiltStructure structure) {
        return size(structure, structure.referenceCount());
    }

    private static long size(BuiltStructure structure, int references) {
        return REFERENCES + (long) Long.BYTES * references + structure.size();
    }

    /** Returns the size of the data. It writes nothing if the destination is smaller. */
    public static long write(BuiltStructure structure, byte[] version, DeviceBytes to) {
        long[] references = structure.references();
        long size = size(structure, references.length);
        if (size > to.size()) {
            return size;
        }
        Native.write(version, 0, to.address(), VERSION_BYTES);
        Native.putLong(to.address() + SERIALIZED_SIZE, size);
        Native.putLong(to.address() + STRUCTURE_SIZE, structure.size());
        Native.putLong(to.address() + REFERENCE_COUNT, references.length);
        for (int i = 0; i < references.length; i++) {
            Native.putLong(to.address() + REFERENCES + (long) Long.BYTES * i, Native.getLong(references[i]));
        }
        Native.copy(structure.address(), to.address() + size - structure.size(), structure.size());
        return size;
    }

    public static boolean hasVersion(DeviceBytes data, byte[] version) {
        byte[] found = new byte[VERSION_BYTES];
        if (data.size() >= VERSION_BYTES) {
            Native.read(data.address(), found, 0, VERSION_BYTES);
        }
        return Arrays.equals(found, version);
    }

    /** Returns the bytes of the structure within serialised data, which are none if the header is garbage. */
    public static DeviceBytes body(DeviceBytes data) {
        long count = data.size() < REFERENCES ? -1 : Native.getLong(data.address() + REFERENCE_COUNT);
        if (count < 0 || count > (data.size() - REFERENCES) / Long.BYTES) {
            return DeviceBytes.NONE;
        }
        long header = REFERENCES + Long.BYTES * count;
        return new DeviceBytes(data.address() + header, data.size() - header);
    }

    /** Gives a copy of the data's {@link #body} the references that the program has put into the data's header. */
    public static void relink(BuiltStructure copy, DeviceBytes data, BuiltStructure body) {
        long[] references = copy.references();
        long listed = (body.address() - data.address() - REFERENCES) / Long.BYTES;
        for (int i = 0; i < Math.min(references.length, listed); i++) {
            Native.putLong(references[i], Native.getLong(data.address() + REFERENCES + (long) Long.BYTES * i));
        }
    }
}
