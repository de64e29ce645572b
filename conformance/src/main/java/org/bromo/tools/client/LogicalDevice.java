package org.bromo.tools.client;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.EXTDebugUtils;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VkAllocationCallbacks;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkDebugUtilsObjectNameInfoEXT;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkFenceCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateFlagsInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryBarrier;
import org.lwjgl.vulkan.VkMemoryRequirements;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;
import org.lwjgl.vulkan.VkQueue;
import org.lwjgl.vulkan.VkQueueFamilyProperties;
import org.lwjgl.vulkan.VkSubmitInfo;

/** A logical device with one queue. It owns every object that is made through it. */
public final class LogicalDevice implements AutoCloseable {
    private static final int GRAPHICS_AND_COMPUTE = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;

    /** Java reads the environment only once, so this must come before any device's own request is put there. */
    private static final @Nullable String GIVEN_REQUEST = System.getenv(TraceRequest.VARIABLE);

    /** The signature of the {@code vkCreate*} commands. */
    public interface Creator<T> {
        int create(VkDevice device, T info, @Nullable VkAllocationCallbacks allocator, LongBuffer handle);
    }

    /** The signature of the {@code vkDestroy*} commands. */
    public interface Destroyer {
        void destroy(VkDevice device, long handle, @Nullable VkAllocationCallbacks allocator);
    }

    private final Driver driver;
    private final VkDevice handle;
    private final VkQueue queue;
    private final VkCommandBuffer commands;
    private final long fence;
    private final Deque<Runnable> owned = new ArrayDeque<>();
    private @Nullable Duration timeout;

    public LogicalDevice(Features features) {
        this(features, null);
    }

    /** If there is a request, Bromo traces what it asks for on this device. */
    public LogicalDevice(Features features, @Nullable TraceRequest trace) {
        this(
                features.driver(),
                features.extensions(),
                (info, stack) -> info.pNext(features.chain()).pEnabledFeatures(features.core(stack)),
                trace);
    }

    /** Creates a device whose features are all in a chain at this address. */
    public LogicalDevice(Driver driver, Collection<String> extensions, long features) {
        this(driver, extensions, (info, _) -> info.pNext(features), null);
    }

    private LogicalDevice(
            Driver driver,
            Collection<String> extensions,
            BiConsumer<VkDeviceCreateInfo, MemoryStack> features,
            @Nullable TraceRequest trace) {
        this.driver = driver;
        int family = queueFamily(driver.physical());
        try (MemoryStack stack = stackPush()) {
            VkDeviceCreateInfo info = VkDeviceCreateInfo.calloc(stack)
                    .sType$Default()
                    .pQueueCreateInfos(VkDeviceQueueCreateInfo.calloc(1, stack)
                            .sType$Default()
                            .queueFamilyIndex(family)
                            .pQueuePriorities(stack.floats(1)))
                    .ppEnabledExtensionNames(Driver.strings(stack, extensions));
            features.accept(info, stack);
            PointerBuffer pointer = stack.mallocPointer(1);
            // Bromo reads the variable anew for each device. Without a request, it stays as this tool was given it.
            String request = trace == null ? GIVEN_REQUEST : trace.text();
            Loader.setVariable(TraceRequest.VARIABLE, request);
            check(vkCreateDevice(driver.physical(), info, null, pointer), "vkCreateDevice");
            handle = new VkDevice(pointer.get(0), driver.physical(), info);
            vkGetDeviceQueue(handle, family, 0, pointer);
            queue = new VkQueue(pointer.get(0), handle);
            var pool = VkCommandPoolCreateInfo.calloc(stack)
                    .sType$Default()
                    .flags(VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT)
                    .queueFamilyIndex(family);
            var allocation = VkCommandBufferAllocateInfo.calloc(stack)
                    .sType$Default()
                    .commandPool(create(VK10::vkCreateCommandPool, pool, VK10::vkDestroyCommandPool))
                    .commandBufferCount(1);
            check(vkAllocateCommandBuffers(handle, allocation, pointer), "vkAllocateCommandBuffers");
            commands = new VkCommandBuffer(pointer.get(0), handle);
            fence = create(VK10::vkCreateFence, VkFenceCreateInfo.calloc(stack).sType$Default(), VK10::vkDestroyFence);
        }
    }

    private static int queueFamily(VkPhysicalDevice physical) {
        int[] count = {0};
        vkGetPhysicalDeviceQueueFamilyProperties(physical, count, null);
        VkQueueFamilyProperties.Buffer families = VkQueueFamilyProperties.create(count[0]);
        vkGetPhysicalDeviceQueueFamilyProperties(physical, count, families);
        for (int i = 0; i < count[0]; i++) {
            if ((families.get(i).queueFlags() & GRAPHICS_AND_COMPUTE) == GRAPHICS_AND_COMPUTE) {
                return i;
            }
        }
        throw Failure.unsupported("a queue for both graphics and compute");
    }

    public Driver driver() {
        return driver;
    }

    public VkDevice handle() {
        return handle;
    }

    public VkQueue queue() {
        return queue;
    }

    /** Sets how long {@link #run} waits. By default a submission may take any time. */
    public void limitWaits(Duration limit) {
        timeout = limit;
    }

    /** Creates an object that lives as long as the device. */
    public <T> long create(Creator<T> creator, T info, Destroyer destroyer) {
        try (MemoryStack stack = stackPush()) {
            LongBuffer result = stack.mallocLong(1);
            String call = info.getClass().getName().replaceFirst(".*\\.Vk(\\w+)(Create|Allocate)Info.*", "vk$2$1");
            check(creator.create(handle, info, null, result), call.endsWith("Pipeline") ? call + "s" : call);
            long object = result.get(0);
            owned.push(() -> destroyer.destroy(handle, object, null));
            return object;
        }
    }

    /** Gives an object of a {@code VkObjectType} a debug name, if the instance takes those. */
    public void name(int type, long object, String name) {
        if (!driver.physical().getCapabilities().VK_EXT_debug_utils) {
            return;
        }
        try (MemoryStack stack = stackPush()) {
            EXTDebugUtils.vkSetDebugUtilsObjectNameEXT(
                    handle,
                    VkDebugUtilsObjectNameInfoEXT.calloc(stack)
                            .sType$Default()
                            .objectType(type)
                            .objectHandle(object)
                            .pObjectName(stack.UTF8(name)));
        }
    }

    /** Allocates memory of the first type that has these properties. */
    long allocate(VkMemoryRequirements requirements, int properties) {
        return allocate(requirements, properties, false);
    }

    long allocate(VkMemoryRequirements requirements, int properties, boolean hasAddress) {
        try (MemoryStack stack = stackPush()) {
            var info = VkMemoryAllocateInfo.calloc(stack)
                    .sType$Default()
                    .allocationSize(requirements.size())
                    .memoryTypeIndex(memoryType(requirements, properties));
            if (hasAddress) {
                info.pNext(VkMemoryAllocateFlagsInfo.calloc(stack)
                        .sType$Default()
                        .flags(VK12.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT));
            }
            return create(VK10::vkAllocateMemory, info, VK10::vkFreeMemory);
        }
    }

    /** Returns the first memory type that has the first of these sets of properties that any has. */
    public int memoryType(VkMemoryRequirements requirements, int... choices) {
        try (MemoryStack stack = stackPush()) {
            VkPhysicalDeviceMemoryProperties memory = VkPhysicalDeviceMemoryProperties.calloc(stack);
            vkGetPhysicalDeviceMemoryProperties(driver.physical(), memory);
            for (int properties : choices) {
                for (int type = 0; type < memory.memoryTypeCount(); type++) {
                    if ((requirements.memoryTypeBits() >> type & 1) != 0
                            && (memory.memoryTypes(type).propertyFlags() & properties) == properties) {
                        return type;
                    }
                }
            }
        }
        throw Failure.driver("the driver offers no memory type that Vulkan requires");
    }

    /** Records commands, runs them and waits. Their writes are then visible to the host and to later commands. */
    public void run(Consumer<VkCommandBuffer> recorder) {
        try (MemoryStack stack = stackPush()) {
            var begin = VkCommandBufferBeginInfo.calloc(stack).sType$Default();
            check(vkBeginCommandBuffer(commands, begin), "vkBeginCommandBuffer");
            recorder.accept(commands);
            barrier(commands);
            check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
            var submit = VkSubmitInfo.calloc(stack).sType$Default().pCommandBuffers(stack.pointers(commands));
            check(vkQueueSubmit(queue, submit, fence), "vkQueueSubmit");
        }
        Duration limit = timeout;
        int result = vkWaitForFences(handle, fence, true, limit == null ? -1 : limit.toNanos());
        if (result == VK_TIMEOUT && limit != null) {
            driver.abandon();
            throw Failure.driver("the device did not finish within " + limit.toMillis() + " ms");
        }
        check(result, "waiting for the device");
        check(vkResetFences(handle, fence), "vkResetFences");
    }

    /** Records a barrier that orders all earlier commands before all later ones. */
    public static void barrier(VkCommandBuffer commands) {
        try (MemoryStack stack = stackPush()) {
            var barrier = VkMemoryBarrier.calloc(1, stack)
                    .sType$Default()
                    .srcAccessMask(VK_ACCESS_MEMORY_WRITE_BIT)
                    .dstAccessMask(VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT);
            int all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
            vkCmdPipelineBarrier(commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, barrier, null, null);
        }
    }

    @Override
    public void close() {
        if (!driver.abandoned()) {
            owned.forEach(Runnable::run);
            vkDestroyDevice(handle, null);
        }
    }
}
