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
    public void show(long surface, long position, int rowPitch, int height) {
        throw new AssertionError("there are no windows");
    }

    @Override
    public void copyRows(Rows own, Rows shared, long rowBytes, int rows, int layers, boolean toHost) {
        for (int layer = 0; layer < layers; layer++) {
            for (int row = 0; row < rows; row++) {
                long here = own.start() + layer * own.layerPitch() + row * own.rowPitch();
                long there = address(shared.start()) + layer * shared.layerPitch() + row * shared.rowPitch();
                Native.copy(toHost ? there : here, toHost ? here : there, rowBytes);
            }
        }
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
        public void discard(long position, long bytes) {
            ADDRESSES.subMap(position, position + bytes).clear();
        }

        @Override
        public long room(long held) {
            return Long.MAX_VALUE / 2;
        }
    }
}
