package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.EXTExternalMemoryHost.VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
import static org.lwjgl.vulkan.KHRCalibratedTimestamps.*;

import java.util.List;

/** The memory and the clocks that the device has in common with its host. The queries and the commands both read this. */
public final class Interop {
    /** The one type of external memory that can be imported. It serves buffers only. */
    public static final int IMPORTABLE_HANDLE_TYPE = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

    public static final List<Integer> TIME_DOMAINS =
            List.of(VK_TIME_DOMAIN_DEVICE_KHR, VK_TIME_DOMAIN_CLOCK_MONOTONIC_KHR);

    private Interop() {}
}
