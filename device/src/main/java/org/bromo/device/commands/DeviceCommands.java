package org.bromo.device.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.vulkan.VK11.*;

import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.Handles;
import org.bromo.device.logical.Device;
import org.bromo.device.sanitizer.RobustFeatures;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDebugUtilsObjectTagInfoEXT;
import org.bromo.device.structs.VkDeviceCreateInfo;
import org.bromo.device.structs.VkDeviceQueueInfo2;
import org.bromo.device.structs.VkPhysicalDeviceSubgroupProperties;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jdk.Native;

/** The commands that create and query the logical device, which is a device group of one. */
public final class DeviceCommands {
    private DeviceCommands() {}

    /**
     * The library has already checked the features and extensions against the table, and chains the subgroup size. A
     * chained tag holds what {@code bromo explain} wants traced.
     */
    public static void vkCreateDevice(long physicalDevice, VkDeviceCreateInfo info, long allocator, long pDevice) {
        // Reading the settings here refuses a wrong BROMO_* value now, not at the first draw.
        Settings.current();
        Set<String> extensions = new HashSet<>();
        for (int i = 0; i < info.enabledExtensionCount(); i++) {
            extensions.add(Struct.string(info.ppEnabledExtensionNames(i)));
        }
        var told = VkPhysicalDeviceSubgroupProperties.find(info);
        int subgroupSize = told == null ? Settings.DEFAULT_SUBGROUP_SIZE : told.subgroupSize();
        var trace = VkDebugUtilsObjectTagInfoEXT.find(info);
        Device device = new Device(
                physicalDevice,
                extensions,
                subgroupSize,
                Settings.current().check() ? RobustFeatures.of(info) : null,
                trace == null ? null : new String(Struct.bytes(trace.pTag(), (int) trace.tagSize()), UTF_8));
        Handles.publish(device, pDevice);
    }

    public static void vkDestroyDevice(Device device, long allocator) {
        device.destroy();
    }

    public static void vkGetDeviceQueue(Device device, int family, int index, long pQueue) {
        Handles.publish(device.queues().get(family, index), pQueue);
    }

    public static void vkGetDeviceQueue2(Device device, VkDeviceQueueInfo2 info, long pQueue) {
        // The flags must be those that the queue was made with, and there are no protected queues.
        Native.putLong(
                pQueue,
                info.flags() == 0
                        ? device.queues()
                                .get(info.queueFamilyIndex(), info.queueIndex())
                                .handle()
                        : 0);
    }

    public static int vkDeviceWaitIdle(Device device) {
        return device.queues().waitIdle();
    }

    public static void vkGetDeviceGroupPeerMemoryFeatures(
            Device device, int heap, int localDevice, int remoteDevice, long pFeatures) {
        Native.putInt(
                pFeatures,
                VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT
                        | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT
                        | VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT
                        | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT);
    }
}
