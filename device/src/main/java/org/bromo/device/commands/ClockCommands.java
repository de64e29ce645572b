package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.capabilities.Interop;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.structs.VkCalibratedTimestampInfoKHR;
import org.bromo.pipeline.jdk.Native;

/**
 * The commands for calibrated timestamps. A timestamp is {@link System#nanoTime}, which on Linux is {@code
 * CLOCK_MONOTONIC}, so the device's time domain and the host's are one clock.
 */
public final class ClockCommands {
    private ClockCommands() {}

    public static void vkGetCalibratedTimestampsKHR(
            Device device, int count, VkCalibratedTimestampInfoKHR infos, long pTimestamps, long pMaxDeviation) {
        long now = System.nanoTime();
        for (int i = 0; i < count; i++) {
            int domain = infos.at(i).timeDomain();
            if (!Interop.TIME_DOMAINS.contains(domain)) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "Bromo does not offer time domain " + domain);
            }
            Native.putLong(pTimestamps + (long) Long.BYTES * i, now);
        }
        // One tick is the least deviation that Vulkan allows ("Calibrated Timestamps").
        Native.putLong(pMaxDeviation, 1);
    }
}
