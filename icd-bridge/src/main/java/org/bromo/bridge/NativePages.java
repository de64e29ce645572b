package org.bromo.bridge;

import org.bromo.device.memory.Pages;

/** The renderer's pages. {@code natives.c} implements the methods. */
final class NativePages extends Pages {
    @Override
    public native long map(long bytes);

    @Override
    public native void unmap(long address, long bytes);

    @Override
    public native long mapShared(long position, long bytes);

    @Override
    public native long mapImport(long hostAddress, long bytes);

    @Override
    public native void unmapShared(long address);

    @Override
    public native boolean alias(long source, long address, long bytes);

    @Override
    public native void blank(long address, long bytes);

    @Override
    public native void discard(long position, long bytes);

    @Override
    public native long room(long held);

    @Override
    public native int createFile(long bytes);

    @Override
    public native long mapFile(int descriptor, long bytes);

    @Override
    public native void closeFile(int descriptor);

    @Override
    public native void awaitChange(long address, int value, long nanoseconds);

    @Override
    public native void announceChange(long address);
}
