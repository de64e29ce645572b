package org.bromo.device;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.bromo.device.handles.Host;
import org.bromo.device.handles.Message;
import org.bromo.device.memory.Pages;
import org.bromo.pipeline.jdk.Native;
import org.lwjgl.system.MemoryUtil;

/** Stands in for the library and the renderer's C code, for tests that call the device in their own process. */
final class LocalHost extends Host {
    private static final ConcurrentSkipListMap<Long, Long> ADDRESSES = new ConcurrentSkipListMap<>();
    private static final Map<Long, Long> BLOCKS = new ConcurrentHashMap<>();

    static void install() {
        Host.install(new LocalHost());
        Pages.install(new LocalPages());
    }

    /** Returns the address of a position in the shared file. */
    static long address(long position) {
        Map.Entry<Long, Long> range = ADDRESSES.floorEntry(position);
        return range.getValue() + position - range.getKey();
    }

    @Override
    public long processId() {
        return ProcessHandle.current().pid();
    }

    @Override
    public void tell(Message message, int severity, boolean isFinding) {
        System.err.println(message.line());
    }

    @Override
    public long windowSize(long surface) {
        return SURFACE_LOST;
    }

    @Override
    public void show(long surface, Rows pixels, int width, int height, boolean isOpaque) {
        throw new AssertionError("there are no windows");
    }

    @Override
    public int giveFile(int descriptor) {
        return -1;
    }

    @Override
    public int takeFile(int hostDescriptor) {
        return -1;
    }

    @Override
    public void copyRows(Rows from, Rows to, long rowBytes, int rows, int layers) {
        for (int layer = 0; layer < layers; layer++) {
            for (int row = 0; row < rows; row++) {
                Native.copy(address(from, row, layer), address(to, row, layer), rowBytes);
            }
        }
    }

    private static long address(Rows rows, int row, int layer) {
        return (rows.isShared() ? address(rows.start()) : rows.start())
                + layer * rows.layerPitch()
                + row * rows.rowPitch();
    }

    /** Imported memory is used in place. */
    @Override
    public void pull(long hostAddress, long bytes) {}

    @Override
    public void push(long hostAddress, long bytes) {}

    private static final class LocalPages extends Pages {
        @Override
        public long map(long bytes) {
            return MemoryUtil.nmemCalloc(1, bytes);
        }

        @Override
        public void unmap(long address, long bytes) {
            MemoryUtil.nmemFree(address);
        }

        @Override
        public long mapShared(long position, long bytes) {
            long block = map(bytes + 64);
            long address = (block + 63) & -64;
            BLOCKS.put(address, block);
            ADDRESSES.put(position, address);
            return address;
        }

        @Override
        public long mapImport(long hostAddress, long bytes) {
            return hostAddress;
        }

        @Override
        public void unmapShared(long address) {
            MemoryUtil.nmemFree(BLOCKS.getOrDefault(address, 0L));
            BLOCKS.remove(address);
        }

        @Override
        public boolean alias(long source, long address, long bytes) {
            throw new AssertionError("sparse buffers need the renderer's pages");
        }

        @Override
        public void blank(long address, long bytes) {
            Native.fill(address, bytes, (byte) 0);
        }

        @Override
        public void discard(long position, long bytes) {
            ADDRESSES.subMap(position, position + bytes).clear();
        }

        @Override
        public int createFile(long bytes) {
            return -1;
        }

        @Override
        public long mapFile(int descriptor, long bytes) {
            return 0;
        }

        @Override
        public void closeFile(int descriptor) {}

        @Override
        public void awaitChange(long address, int value, long nanoseconds) {}

        @Override
        public void announceChange(long address) {}

        @Override
        public long room(long held) {
            return Long.MAX_VALUE / 2;
        }
    }
}
