package org.bromo.device.memory;

import static org.lwjgl.vulkan.VK10.VK_ERROR_TOO_MANY_OBJECTS;
import static org.lwjgl.vulkan.VK11.VK_ERROR_INVALID_EXTERNAL_HANDLE;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bromo.device.handles.Host;
import org.bromo.device.handles.VulkanException;

/**
 * A mapped file in memory, which is what an opaque file descriptor stands for. Any process that imports the descriptor
 * maps the same pages. The file's size is sealed, so no process can take them away.
 */
public final class ExternalFile {
    /** The class's lock guards this set. */
    private static final Set<ExternalFile> OPEN = new HashSet<>();

    private final int descriptor;
    private final long address;
    private final long bytes;

    private ExternalFile(int descriptor, long bytes, int refusal, String cause) {
        this.descriptor = descriptor;
        this.bytes = bytes;
        address = descriptor < 0 ? 0 : Pages.current().mapFile(descriptor, bytes);
        if (address == 0) {
            Pages.current().closeFile(descriptor);
            throw new VulkanException(refusal, cause);
        }
        synchronized (ExternalFile.class) {
            OPEN.add(this);
        }
    }

    /** Makes a file of zeros. */
    public static ExternalFile create(long bytes) {
        return new ExternalFile(
                Pages.current().createFile(bytes),
                bytes,
                VK_ERROR_TOO_MANY_OBJECTS,
                "the limits on open files, their size or address space leave no room for an exportable object");
    }

    /** Maps that many bytes of the file behind one of the host's descriptors, which stays open. */
    public static ExternalFile open(int hostDescriptor, long bytes) {
        return new ExternalFile(
                Host.current().takeFile(hostDescriptor),
                bytes,
                VK_ERROR_INVALID_EXTERNAL_HANDLE,
                "file descriptor " + hostDescriptor
                        + " is not one that Bromo has exported for such an object, or too many are open");
    }

    public long address() {
        return address;
    }

    /** Returns a new descriptor of the host's. */
    public int export() {
        int hostDescriptor = Host.current().giveFile(descriptor);
        if (hostDescriptor < 0) {
            throw new VulkanException(VK_ERROR_TOO_MANY_OBJECTS, "the program can open no more files");
        }
        return hostDescriptor;
    }

    /** Sleeps while the int at that offset has the value, for at most that long. The file may be closed meanwhile. */
    public void awaitChange(int offset, int value, long nanoseconds) {
        Pages.current().awaitChange(address + offset, value, nanoseconds);
    }

    /** Ends each {@link #awaitChange} for that offset, in every process. */
    public void announceChange(int offset) {
        Pages.current().announceChange(address + offset);
    }

    public void close() {
        synchronized (ExternalFile.class) {
            if (OPEN.remove(this)) {
                Pages.current().unmap(address, bytes);
                Pages.current().closeFile(descriptor);
            }
        }
    }

    /** Closes all that a program has left behind. None of its work may be running. */
    public static synchronized void closeAll() {
        for (ExternalFile file : List.copyOf(OPEN)) {
            file.close();
        }
    }
}
