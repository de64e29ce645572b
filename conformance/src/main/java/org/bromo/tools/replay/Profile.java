package org.bromo.tools.replay;

import static org.lwjgl.system.MemoryUtil.memByteBuffer;
import static org.lwjgl.vulkan.VK13.*;

import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.trace.RecordRequest;
import org.bromo.tools.client.Driver;
import org.bromo.tools.replay.Schema.Layout;
import org.bromo.tools.replay.Schema.Member;
import org.lwjgl.vulkan.VkFormatProperties;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceSubgroupProperties;

/**
 * What a device offers. A program is recorded and replayed with only what two devices have in common.
 *
 * @param properties the bytes of a {@code VkPhysicalDeviceProperties}
 * @param formats each format's features for images, and then for buffers
 * @param offered the names of the extensions, and those of the features, each after its structure's and a dot
 */
@SuppressWarnings("ArrayRecordComponent")
public record Profile(
        String name, int subgroupSize, byte[] properties, Map<Integer, List<Integer>> formats, Set<String> offered)
        implements Serializable {
    /** The extensions and features that a replay cannot repeat. */
    private static final Pattern NOT_REPLAYED = Pattern.compile(
            "(?i).*(sparse|residency|ycbcr|descriptor_?buffer|generated_?commands|host_?image_?copy|external_memory_host"
                    + "|mutable_?descriptor|render_?to_?single|local_?read|color_?swizzle|acceleration_?structure"
                    + "|ray_?(query|tracing|traversal)|group_?handles|CaptureReplay).*");

    /** The extensions for windows. A program keeps them, and a replay needs none. */
    private static final Pattern PRESENTING = Pattern.compile("(?i).*(swapchain|present).*");

    public static Profile of(Driver driver) {
        VkPhysicalDevice physical = driver.physical();
        Set<String> offered = new TreeSet<>(driver.deviceExtensions());
        try (Arena arena = Arena.ofConfined()) {
            Encoder encoder = new Encoder(arena, handle -> handle);
            for (Layout layout : Schema.features()) {
                MemorySegment group = encoder.of(Structure.of(layout.name()));
                var all = VkPhysicalDeviceFeatures2.create().sType$Default().pNext(group.address());
                vkGetPhysicalDeviceFeatures2(physical, all);
                addEnabled(layout, group.asByteBuffer(), offered);
            }
        }
        VkPhysicalDeviceFeatures core = VkPhysicalDeviceFeatures.create();
        vkGetPhysicalDeviceFeatures(physical, core);
        addEnabled(Schema.layout("VkPhysicalDeviceFeatures"), memByteBuffer(core.address(), core.sizeof()), offered);

        Map<Integer, List<Integer>> formats = new TreeMap<>();
        for (Format format : Format.values()) {
            VkFormatProperties features = driver.formatProperties(format.number());
            formats.put(format.number(), List.of(features.optimalTilingFeatures(), features.bufferFeatures()));
        }
        var subgroups = VkPhysicalDeviceSubgroupProperties.create().sType$Default();
        var all = VkPhysicalDeviceProperties2.create().sType$Default().pNext(subgroups);
        vkGetPhysicalDeviceProperties2(physical, all);
        byte[] properties = new byte[VkPhysicalDeviceProperties.SIZEOF];
        memByteBuffer(all.properties().address(), properties.length).get(properties);
        return new Profile(driver.deviceName(), subgroups.subgroupSize(), properties, formats, offered);
    }

    private static void addEnabled(Layout layout, ByteBuffer bytes, Set<String> names) {
        layout.members().values().stream()
                .filter(member -> member.type().equals("VkBool32") && bytes.getInt(member.offset()) != 0)
                .forEach(member -> names.add(layout.name() + "." + member.name()));
    }

    /** Returns the names that both devices offer, and that a replay can use. */
    public Set<String> sharedWith(Profile other) {
        return offered.stream()
                .filter(other.offered::contains)
                .filter(NOT_REPLAYED
                        .asMatchPredicate()
                        .or(PRESENTING.asMatchPredicate())
                        .negate())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Returns the names of this device that a program must not see, if it is to be replayed on the other too. */
    public List<String> hiddenFor(Profile other) {
        Set<String> shared =
                sharedWith(other).stream().map(Profile::unqualified).collect(Collectors.toSet());
        return offered.stream()
                .filter(PRESENTING.asMatchPredicate().negate())
                .map(Profile::unqualified)
                .filter(each -> !shared.contains(each))
                .toList();
    }

    static String unqualified(String name) {
        return name.substring(name.indexOf('.') + 1);
    }

    /** Returns the file for {@link RecordRequest#profile}: this device's properties, within the other's limits. */
    public byte[] narrowedTo(Profile other) {
        ByteBuffer file = ByteBuffer.allocate(properties.length + 3 * Integer.BYTES * formats.size())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(properties);
        ByteBuffer theirs = ByteBuffer.wrap(other.properties).order(ByteOrder.LITTLE_ENDIAN);
        file.putInt(0, Math.min(file.getInt(0), theirs.getInt(0)));
        for (Member limit : Schema.layout("VkPhysicalDeviceLimits").members().values()) {
            int start = VkPhysicalDeviceProperties.LIMITS + limit.offset();
            boolean isWide = limit.form() == Schema.Form.NUMBER && limit.bytes() == Long.BYTES;
            // No limit of 64 bits that matters here reaches its upper half.
            for (int at = start; at < start + (isWide ? Integer.BYTES : limit.bytes()); at += Integer.BYTES) {
                file.putInt(at, narrower(limit.name(), file.getInt(at), theirs.getInt(at)));
            }
        }
        other.formats.forEach((format, features) ->
                file.putInt(format).putInt(features.getFirst()).putInt(features.getLast()));
        return file.array();
    }

    /** The bits of positive floats are in the same order as their values. */
    private static int narrower(String limit, int own, int theirs) {
        if (limit.endsWith("SampleCounts")) {
            return own & theirs;
        }
        if (limit.endsWith("OffsetAlignment")) {
            return Math.max(own, theirs);
        }
        return limit.startsWith("max") && Integer.compareUnsigned(theirs, own) < 0 ? theirs : own;
    }
}
