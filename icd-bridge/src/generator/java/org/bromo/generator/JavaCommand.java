package org.bromo.generator;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.generator.Signature.Passed;
import org.jspecify.annotations.Nullable;

/** A command that the device implements, with the C thunk that packs its arguments and the Java that unpacks them. */
record JavaCommand(int number, Method method, Signature signature) {
    private static final String PACKAGE = "org.bromo.device.commands";

    /**
     * The commands that can wait in the backlog although their last argument is a pointer, each with C's expression for
     * the size of its data.
     */
    private static final Map<String, String> DATA_BYTES = Map.of(
            "vkCmdPushConstants", "a4",
            "vkCmdSetViewport", "24ull * a2",
            "vkCmdSetViewportWithCount", "24ull * a1",
            "vkCmdSetScissor", "16ull * a2",
            "vkCmdSetScissorWithCount", "16ull * a1");

    /** Finds the public static methods that are named as commands, and checks them against Vulkan's signatures. */
    static List<JavaCommand> findAll(Path deviceClasses, Registry registry) throws IOException, ClassNotFoundException {
        Map<String, Method> methods = new TreeMap<>();
        try (Stream<Path> files = Files.list(deviceClasses.resolve(PACKAGE.replace('.', '/')))) {
            for (Path file : files.toList()) {
                String name = PACKAGE + "." + file.getFileName().toString().replace(".class", "");
                for (Method method : Class.forName(name, false, JavaCommand.class.getClassLoader())
                        .getMethods()) {
                    boolean command = Modifier.isStatic(method.getModifiers())
                            && method.getName().startsWith("vk");
                    if (command && methods.put(method.getName(), method) != null) {
                        throw new IllegalStateException(method.getName() + " is implemented twice");
                    }
                }
            }
        }
        List<JavaCommand> commands = new ArrayList<>();
        for (Method method : methods.values()) {
            Signature signature = registry.command(method.getName())
                    .orElseThrow(() -> new IllegalStateException(method + " is no Vulkan command"));
            JavaCommand command = new JavaCommand(commands.size(), method, signature);
            if (!command.fitsSignature()) {
                throw new IllegalStateException(method + " does not fit " + signature.raw() + signature.nativeTypes());
            }
            commands.add(command);
        }
        return commands;
    }

    String name() {
        return method.getName();
    }

    private boolean fitsSignature() {
        List<Passed> expected = signature.parameters().stream()
                .map(passed -> passed == Passed.SHORT ? Passed.INT : passed)
                .toList();
        List<Class<?>> types = List.of(method.getParameterTypes());
        Passed result = Passed.of(method.getReturnType());
        return types.stream().map(Passed::of).toList().equals(expected)
                && (result == signature.result() || (result == Passed.VOID && signature.returnsVkResult()))
                && types.stream()
                        .filter(type -> isA(type, "Struct"))
                        .allMatch(view -> signature.nativeTypes().stream()
                                .anyMatch(type -> type.startsWith(view.getSimpleName() + " ")));
    }

    private static boolean isA(@Nullable Class<?> type, String ancestor) {
        return type != null && (type.getSimpleName().equals(ancestor) || isA(type.getSuperclass(), ancestor));
    }

    String prototype() {
        List<Passed> parameters = signature.parameters();
        return "%s java_%s(%s)"
                .formatted(
                        signature.returnsVkResult() ? "VkResult" : signature.result().cType,
                        name(),
                        IntStream.range(0, parameters.size())
                                .mapToObj(i -> parameters.get(i).cType + " a" + i)
                                .collect(Collectors.joining(", ")));
    }

    String thunk() {
        List<Passed> parameters = signature.parameters();
        String slots = IntStream.range(0, parameters.size())
                .mapToObj(i -> "{." + parameters.get(i).slotMember + " = a" + i + "}")
                .collect(Collectors.joining(", "));
        String call = (name().startsWith("vkCmd") ? "record_in_java(" : "call_java(") + number + ", slots)";
        String body;
        if (signature.returnsVkResult()) {
            body = "VkResult reached = " + call + "; return reached ? reached : (VkResult)slots[0].l;";
        } else if (signature.result() != Passed.VOID) {
            body = "return " + call + " ? 0 : (" + signature.result().cType + ")slots[0].l;";
        } else if (canWait()) {
            body = "record_later(%d, slots, %d, %d, %s);"
                    .formatted(number, parameters.size(), parameters.size() - 1, DATA_BYTES.getOrDefault(name(), "0"));
        } else {
            body = call + ";";
        }
        if (name().endsWith("WaitIdle")) {
            // Static destructors call such waits before they clean up, and by then the JVM has ended and nothing runs.
            body = "if (jvm_has_exited()) { return 0; } " + body;
        }
        return prototype() + " {\n    Slot slots[] = {" + slots + "};\n    " + callbacks() + body + "\n}\n";
    }

    /**
     * Whether the command can wait in the backlog. One that takes another object's handle cannot, because the object
     * might be destroyed first.
     */
    private boolean canWait() {
        return name().startsWith("vkCmd")
                && (DATA_BYTES.containsKey(name()) || signature.parameters().lastIndexOf(Passed.LONG) == 0);
    }

    /** Allocation callbacks come before the output in a command that creates, and after the handle in one that destroys. */
    private String callbacks() {
        if (!signature.nativeTypes().contains("VkAllocationCallbacks const *")) {
            return "";
        }
        int last = method.getParameterCount() - 1;
        if (!signature.returnsVkResult()) {
            return "forget_object(a%d, (void *)a%d); ".formatted(last - 1, last);
        }
        // Where a command creates several objects, their number precedes their descriptions.
        String count = signature.parameters().get(last - 3) == Passed.INT ? "a" + (last - 3) : "1";
        return "if (a%1$d) { return create_in_java(%2$d, slots, (void *)a%1$d, %3$s, (uint64_t *)a%4$d); } "
                .formatted(last - 1, number, count, last);
    }

    /**
     * Returns the source of a static method of the dispatcher, which calls the command and returns its result as a
     * long.
     */
    String unpacker() {
        String call = method.getDeclaringClass().getName() + "." + name()
                + IntStream.range(0, method.getParameterCount())
                        .mapToObj(this::argument)
                        .collect(Collectors.joining(", ", "(", ")"));
        String body = method.getReturnType() == void.class ? call + "; return 0;" : "return " + call + ";";
        if (isA(method.getParameterTypes()[0], "CommandBuffer")) {
            body = "Bridge.catchUp(Native.getLong(slots)); " + body;
        }
        return "    private static long " + name() + "(long slots) { " + body + " }\n";
    }

    private String argument(int index) {
        Parameter parameter = method.getParameters()[index];
        Class<?> type = parameter.getType();
        String value = "Native.get" + Passed.of(type).accessor + "(slots + " + Long.BYTES * index + ")";
        if (type.isPrimitive()) {
            return type == boolean.class ? value + " != 0" : value;
        }
        if (isA(type, "Struct")) {
            return "new " + type.getCanonicalName() + "(" + value + ")";
        }
        String lookUp = isA(type, "DispatchableObject") ? "dispatchable" : "get";
        if (lookUp.equals("get") && parameter.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            lookUp = "optional";
        }
        return "Handles." + lookUp + "(" + value + ", " + type.getCanonicalName() + ".class)";
    }

    /** Returns the dispatcher's expression that reports a fault in this command. */
    String reporter() {
        String handle = signature.level().equals("DEVICE_LEVEL") ? "Native.getLong(slots)" : "0";
        return signature.returnsVkResult()
                ? "CommandErrors.report(\"%s\", fault, Handles.findDispatchable(%s))".formatted(name(), handle)
                : "withoutResult(\"%s\", fault, %s)".formatted(name(), handle);
    }
}
