package org.bromo.tools.client;

import static java.util.Map.entry;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.memPutAddress;
import static org.lwjgl.vulkan.VK11.*;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.tools.cli.Failure;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Struct;
import org.lwjgl.vulkan.VkBaseOutStructure;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceFloatControlsProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceRayTracingPipelinePropertiesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceSubgroupProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceSubgroupSizeControlProperties;

/**
 * The features and extensions that a device is to be created with: all of its Vulkan 1.0 features except robustness,
 * and whatever the caller requires. Requiring one feature of an extension enables all of that extension's features that
 * the device has.
 */
public final class Features {
    /** Both lists are in the order of Vulkan's bits. */
    private static final List<String> OPERATIONS =
            List.of("basic", "vote", "arithmetic", "ballot", "shuffle", "shuffleRelative", "clustered", "quad");

    private static final List<String> STAGES =
            List.of("vertex", "tessellationControl", "tessellationEvaluation", "geometry", "fragment", "compute");

    /** The extensions that have no features, each with the x of the Vulkan 1.x that promoted it to the core. */
    private static final Map<String, Integer> CORE_SINCE = Map.ofEntries(
            entry("VK_KHR_storage_buffer_storage_class", 1),
            entry("VK_KHR_relaxed_block_layout", 1),
            entry("VK_KHR_device_group", 1),
            entry("VK_KHR_maintenance1", 1),
            entry("VK_KHR_maintenance2", 1),
            entry("VK_KHR_maintenance3", 1),
            entry("VK_KHR_shader_float_controls", 2),
            entry("VK_KHR_spirv_1_4", 2),
            entry("VK_KHR_shader_non_semantic_info", 3));

    private static final Map<String, String> DEPENDENCIES = Map.of(
            "VK_KHR_spirv_1_4", "VK_KHR_shader_float_controls",
            "VK_EXT_shader_atomic_float2", "VK_EXT_shader_atomic_float",
            "VK_KHR_shader_quad_control", "VK_KHR_shader_maximal_reconvergence",
            "VK_KHR_cooperative_matrix", "VK_KHR_vulkan_memory_model",
            "VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure",
            "VK_KHR_ray_query", "VK_KHR_acceleration_structure",
            "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations");

    private final Driver driver;
    private final Set<String> supported;
    private final VkPhysicalDeviceFeatures core = VkPhysicalDeviceFeatures.create();
    private final Set<String> extensions = new LinkedHashSet<>();
    private final Map<FeatureGroup, Struct<?>> groups = new LinkedHashMap<>();
    private boolean robust;

    public Features(Driver driver) {
        if (driver.minorVersion() < 1) {
            throw Failure.unsupported("Vulkan 1.1");
        }
        this.driver = driver;
        supported = driver.deviceExtensions();
        vkGetPhysicalDeviceFeatures(driver.physical(), core);
    }

    public Driver driver() {
        return driver;
    }

    /** Requires a feature or property by a name such as {@code shaderInt8}, or by AmberScript's {@code Group.member}. */
    public void require(String name) {
        int dot = name.indexOf('.');
        String group = name.substring(0, Math.max(dot, 0));
        String member = name.substring(dot + 1);
        boolean present =
                switch (group) {
                    case "" ->
                        member(
                                FeatureGroup.withMember(member)
                                        .<Struct<?>>map(this::enable)
                                        .orElse(core),
                                member,
                                name);
                    case "SubgroupSupportedOperations" -> bit(subgroups().supportedOperations(), OPERATIONS, name);
                    case "SubgroupSupportedStages" -> bit(subgroups().supportedStages(), STAGES, name);
                    case "FloatControlsProperties" -> member(floatControls(), member, name);
                    default -> member(enable(FeatureGroup.named(group).orElseThrow(() -> unknown(name))), member, name);
                };
        if (!present) {
            throw Failure.unsupported("the feature " + name);
        }
        robust |= name.equals("robustBufferAccess");
    }

    public boolean hasExtension(String name) {
        int since = FeatureGroup.ofExtension(name)
                .map(FeatureGroup::coreSince)
                .orElse(CORE_SINCE.getOrDefault(name, FeatureGroup.NEVER));
        return supported.contains(name) || since <= driver.minorVersion();
    }

    /** Whether the name is that of a known extension, even one that the device lacks. */
    public boolean knows(String name) {
        return hasExtension(name) || FeatureGroup.ofExtension(name).isPresent();
    }

    public void requireExtension(String name) {
        if (!hasExtension(name)) {
            throw Failure.unsupported("the extension " + name);
        }
        String dependency = DEPENDENCIES.get(name);
        if (dependency != null) {
            requireExtension(dependency);
        }
        if (supported.contains(name)) {
            extensions.add(name);
        }
        FeatureGroup.ofExtension(name).ifPresent(group -> groups.computeIfAbsent(group, this::query));
    }

    public void enableIfSupported(String extension) {
        if (hasExtension(extension)) {
            requireExtension(extension);
        }
    }

    /** Enables a group and returns its features, which are all false on a device that lacks its extension. */
    private Struct<?> enable(FeatureGroup group) {
        enableIfSupported(group.extension());
        return groups.getOrDefault(group, group.allocate());
    }

    private Struct<?> query(FeatureGroup group) {
        Struct<?> structure = group.allocate();
        try (MemoryStack stack = stackPush()) {
            var all = VkPhysicalDeviceFeatures2.calloc(stack).sType$Default().pNext(structure.address());
            vkGetPhysicalDeviceFeatures2(driver.physical(), all);
        }
        return structure;
    }

    private <T extends Struct<T>> T properties(T structure) {
        try (MemoryStack stack = stackPush()) {
            var all = VkPhysicalDeviceProperties2.calloc(stack).sType$Default().pNext(structure.address());
            vkGetPhysicalDeviceProperties2(driver.physical(), all);
        }
        return structure;
    }

    private VkPhysicalDeviceSubgroupProperties subgroups() {
        return properties(VkPhysicalDeviceSubgroupProperties.create().sType$Default());
    }

    private VkPhysicalDeviceFloatControlsProperties floatControls() {
        var structure = VkPhysicalDeviceFloatControlsProperties.create().sType$Default();
        enableIfSupported("VK_KHR_shader_float_controls");
        return hasExtension("VK_KHR_shader_float_controls") ? properties(structure) : structure;
    }

    public VkPhysicalDeviceSubgroupSizeControlProperties subgroupSizes() {
        require("SubgroupSizeControl.subgroupSizeControl");
        return properties(VkPhysicalDeviceSubgroupSizeControlProperties.create().sType$Default());
    }

    public VkPhysicalDeviceRayTracingPipelinePropertiesKHR rayTracing() {
        require("RayTracingPipelineFeaturesKHR.rayTracingPipeline");
        return properties(
                VkPhysicalDeviceRayTracingPipelinePropertiesKHR.create().sType$Default());
    }

    private static boolean bit(int bits, List<String> members, String name) {
        int index = members.indexOf(name.substring(name.indexOf('.') + 1));
        if (index < 0) {
            throw unknown(name);
        }
        return (bits >> index & 1) != 0;
    }

    private static boolean member(Struct<?> structure, String member, String name) {
        try {
            var getter = structure.getClass().getMethod(member);
            if (getter.getReturnType() != boolean.class) {
                throw unknown(name);
            }
            return (Boolean) getter.invoke(structure);
        } catch (ReflectiveOperationException _) {
            throw unknown(name);
        }
    }

    private static Failure unknown(String name) {
        return Failure.badInput("unknown feature '" + name + "'");
    }

    Set<String> extensions() {
        return extensions;
    }

    VkPhysicalDeviceFeatures core(MemoryStack stack) {
        return VkPhysicalDeviceFeatures.calloc(stack).set(core).robustBufferAccess(robust);
    }

    /** Links the enabled groups, and returns the address of the first. */
    long chain() {
        long next = 0;
        for (Struct<?> structure : groups.values()) {
            memPutAddress(structure.address() + VkBaseOutStructure.PNEXT, next);
            next = structure.address();
        }
        return next;
    }
}
