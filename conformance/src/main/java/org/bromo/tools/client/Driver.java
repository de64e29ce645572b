package org.bromo.tools.client;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK11.*;

import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkExtensionProperties;
import org.lwjgl.vulkan.VkFormatProperties;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;

/** An instance, and one of its physical devices. */
public final class Driver implements AutoCloseable {
    private static final String NO_GPU = "this machine has no working GPU; name another driver with --against MANIFEST";
    private static final int MOST_DEVICES = 64;

    private final VkInstance instance;
    private final VkPhysicalDevice physical;
    private final VkPhysicalDeviceProperties properties = VkPhysicalDeviceProperties.create();
    private final int minorVersion;
    private boolean abandoned;

    private Driver(VkInstance instance, VkPhysicalDevice physical, int requestedMinor) {
        this.instance = instance;
        this.physical = physical;
        vkGetPhysicalDeviceProperties(physical, properties);
        minorVersion = Math.min(requestedMinor, VK_API_VERSION_MINOR(properties.apiVersion()));
    }

    /**
     * Opens a driver for a program that uses Vulkan up to 1.{@code minorVersion}.
     *
     * @param manifest the driver's manifest, or null for the machine's first GPU
     */
    public static Driver open(@Nullable Path manifest, int minorVersion, Collection<String> instanceExtensions) {
        if (manifest != null) {
            Loader.select(manifest);
        }
        if (!instanceExtensions.isEmpty()) {
            Set<String> supported =
                    names((count, list) -> vkEnumerateInstanceExtensionProperties((String) null, count, list));
            for (String name : instanceExtensions) {
                if (!supported.contains(name)) {
                    throw Failure.unsupported("the instance extension " + name);
                }
            }
        }
        try (MemoryStack stack = stackPush()) {
            VkInstanceCreateInfo info = VkInstanceCreateInfo.calloc(stack)
                    .sType$Default()
                    .pApplicationInfo(VkApplicationInfo.calloc(stack)
                            .sType$Default()
                            .pApplicationName(stack.UTF8("bromo"))
                            .apiVersion(VK_MAKE_API_VERSION(0, 1, minorVersion, 0)))
                    .ppEnabledExtensionNames(strings(stack, instanceExtensions));
            PointerBuffer handle = stack.callocPointer(1);
            int result = vkCreateInstance(info, null, handle);
            if (result != VK_SUCCESS) {
                throw manifest == null
                        ? Failure.badInput(NO_GPU)
                        : Manifests.cannotStart(manifest, VulkanResults.name(result));
            }
            VkInstance instance = new VkInstance(handle.get(0), info);
            IntBuffer count = stack.ints(MOST_DEVICES);
            PointerBuffer devices = stack.callocPointer(MOST_DEVICES);
            int found = vkEnumeratePhysicalDevices(instance, count, devices) < 0 ? 0 : count.get(0);
            for (int i = 0; i < found; i++) {
                Driver driver = new Driver(instance, new VkPhysicalDevice(devices.get(i), instance), minorVersion);
                if (manifest != null || driver.properties.deviceType() != VK_PHYSICAL_DEVICE_TYPE_CPU) {
                    return driver;
                }
            }
            vkDestroyInstance(instance, null);
            throw Failure.badInput(manifest == null ? NO_GPU : "the driver " + manifest + " offers no device");
        }
    }

    static PointerBuffer strings(MemoryStack stack, Collection<String> strings) {
        PointerBuffer pointers = stack.mallocPointer(strings.size());
        strings.forEach(each -> pointers.put(stack.UTF8(each)));
        return pointers.flip();
    }

    private static Set<String> names(ToIntBiFunction<int[], VkExtensionProperties.@Nullable Buffer> enumerate) {
        int[] count = {0};
        check(enumerate.applyAsInt(count, null), "listing extensions");
        VkExtensionProperties.Buffer list = VkExtensionProperties.create(count[0]);
        check(enumerate.applyAsInt(count, list), "listing extensions");
        return list.stream().map(VkExtensionProperties::extensionNameString).collect(Collectors.toSet());
    }

    public Set<String> deviceExtensions() {
        return names((count, list) -> vkEnumerateDeviceExtensionProperties(physical, (String) null, count, list));
    }

    public VkPhysicalDevice physical() {
        return physical;
    }

    /** The x of the Vulkan 1.x that both the program and the device know. */
    public int minorVersion() {
        return minorVersion;
    }

    public String deviceName() {
        return properties.deviceNameString();
    }

    public VkPhysicalDeviceLimits limits() {
        return properties.limits();
    }

    public VkFormatProperties formatProperties(int format) {
        VkFormatProperties result = VkFormatProperties.create();
        vkGetPhysicalDeviceFormatProperties(physical, format, result);
        return result;
    }

    /** Fails if the needed amount is above one of the device's unsigned limits. */
    public static void checkLimit(long needed, int limit, String name) {
        if (needed > Integer.toUnsignedLong(limit)) {
            throw Failure.unsupported("a " + name + " of " + needed + "; it has " + Integer.toUnsignedString(limit));
        }
    }

    /**
     * Gives up on work that does not end. Vulkan forbids destroying objects that are in use ("Object Lifetime"), so
     * they stay until the process exits.
     */
    void abandon() {
        abandoned = true;
    }

    boolean abandoned() {
        return abandoned;
    }

    @Override
    public void close() {
        if (!abandoned) {
            vkDestroyInstance(instance, null);
        }
    }
}
