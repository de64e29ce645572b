package org.bromo.tools.replay;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryUtil.memGetLong;
import static org.lwjgl.vulkan.VK10.*;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Driver;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.replay.Schema.Form;
import org.bromo.tools.replay.Schema.Layout;
import org.bromo.tools.replay.Schema.Member;

/**
 * A device on which calls are repeated. It takes the handles that the program had, and keeps the driver's own for them.
 * The replay's own objects have negative handles.
 */
final class Target implements AutoCloseable {
    private static final List<String> SUFFIXES = List.of("", "KHR", "EXT");

    final LogicalDevice device;
    private final Map<Long, Long> handles = new HashMap<>();
    private final Map<String, MethodHandle> functions = new HashMap<>();
    private long lastOwn;

    /** Creates a device with the named extensions and features. */
    Target(Driver driver, Set<String> enabled) {
        try (Arena arena = Arena.ofConfined()) {
            Structure chain = null;
            for (Layout layout : Schema.features()) {
                if (layout.members().keySet().stream().anyMatch(name -> enabled.contains(layout.name() + "." + name))) {
                    chain = features(layout, enabled).with("pNext", chain);
                }
            }
            Structure all = Structure.of("VkPhysicalDeviceFeatures2")
                    .with("features", features(Schema.layout("VkPhysicalDeviceFeatures"), enabled))
                    .with("pNext", chain);
            device = new LogicalDevice(
                    driver,
                    enabled.stream().filter(name -> name.startsWith("VK_")).toList(),
                    new Encoder(arena, handle -> handle).of(all).address());
        }
    }

    private static Structure features(Layout layout, Set<String> enabled) {
        Map<String, Object> values = new HashMap<>();
        layout.members().keySet().stream()
                .filter(name -> enabled.contains(layout.name() + "." + name))
                .forEach(name -> values.put(name, 1));
        return new Structure(layout, values);
    }

    long newHandle() {
        return --lastOwn;
    }

    /** Returns a new handle for an object that was created without this class. */
    long adopt(long object) {
        long handle = newHandle();
        handles.put(handle, object);
        return handle;
    }

    /** Returns the driver's handle, or null's if the object is unknown: Vulkan ignores many handles, which may be stale. */
    long handle(long recorded) {
        return handles.getOrDefault(recorded, 0L);
    }

    /** Creates an object under the given handle, with a command such as {@code vkCreateImage}. */
    long create(String command, Structure info, long handle) {
        Structure call = Structure.of(command).with("pCreateInfo", info);
        call(call.with(created(call).orElseThrow().name(), new long[] {handle}));
        return handle;
    }

    static Optional<Member> created(Structure call) {
        return call.layout.members().values().stream()
                .filter(member -> member.form() == Form.CREATED)
                .findFirst();
    }

    /** Destroys an object with a command such as {@code vkDestroyImage}. */
    void destroy(String command, long handle) {
        if (handles.containsKey(handle)) {
            call(Structure.of(command).with(subject(Structure.of(command)), handle));
            handles.remove(handle);
        }
    }

    /** Returns the name of a command's second parameter. */
    static String subject(Structure call) {
        return call.layout.members().keySet().stream().skip(1).findFirst().orElseThrow();
    }

    /** Makes a call on the device. */
    void call(Structure call) {
        invoke(call, device.handle().address());
    }

    /** Records commands, runs them and waits. */
    void submit(List<Structure> calls) {
        device.run(commands -> calls.forEach(call -> invoke(call, commands.address())));
    }

    private void invoke(Structure call, long dispatchable) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment slots = new Encoder(arena, this::handle).of(call);
            slots.set(JAVA_LONG, 0, dispatchable);
            MethodHandle function = functions.computeIfAbsent(call.name(), _ -> lookUp(call.layout));
            List<Object> arguments = new ArrayList<>();
            for (int i = 0; i < function.type().parameterCount(); i++) {
                arguments.add(
                        function.type().parameterType(i) == float.class
                                ? (Object) slots.get(JAVA_FLOAT, (long) Long.BYTES * i)
                                : (Object) slots.getAtIndex(JAVA_LONG, i));
            }
            int result = invoke(function, arguments);
            if (call.layout.tag().equals("VkResult")) {
                check(Math.min(result, VK_SUCCESS), call.name());
            }
            created(call).ifPresent(output -> {
                long[] recorded = call.handles(output.name());
                for (int i = 0; i < recorded.length; i++) {
                    handles.put(recorded[i], memGetLong(slots.get(JAVA_LONG, output.offset()) + (long) Long.BYTES * i));
                }
            });
        }
    }

    private static int invoke(MethodHandle function, List<Object> arguments) {
        try {
            return (Integer) function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call the driver", e);
        }
    }

    /** Every integer and pointer travels in 64 bits, in a register or on the stack. */
    @SuppressWarnings("restricted")
    private MethodHandle lookUp(Layout command) {
        String stem = command.name().replaceFirst("(KHR|EXT)$", "");
        long address = SUFFIXES.stream()
                .mapToLong(suffix -> vkGetDeviceProcAddr(device.handle(), stem + suffix))
                .filter(found -> found != 0)
                .findFirst()
                .orElseThrow(() -> Failure.unsupported(command.name()));
        MemoryLayout[] parameters = new MemoryLayout[command.size() / Long.BYTES];
        Arrays.fill(parameters, JAVA_LONG);
        command.members().values().stream()
                .filter(member -> member.form() == Form.FLOAT)
                .forEach(member -> parameters[member.offset() / Long.BYTES] = JAVA_FLOAT);
        return Linker.nativeLinker()
                .downcallHandle(MemorySegment.ofAddress(address), FunctionDescriptor.of(JAVA_INT, parameters));
    }

    @Override
    public void close() {
        device.close();
    }
}
