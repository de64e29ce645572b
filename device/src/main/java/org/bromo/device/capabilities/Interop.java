package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.KHRCalibratedTimestamps.*;

import java.util.List;

/** The clocks that the device has in common with its host. The queries and the commands both read this. */
public final class Interop {
    public static final List<Integer> TIME_DOMAINS =
            List.of(VK_TIME_DOMAIN_DEVICE_KHR, VK_TIME_DOMAIN_CLOCK_MONOTONIC_KHR);

    private Interop() {}
}
