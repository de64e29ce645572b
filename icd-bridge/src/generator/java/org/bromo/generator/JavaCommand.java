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

/** A command that the device implements, with the Java that unpacks its arguments. */
record JavaCommand(int number, Method method, Signature signature) {
    private static final String PACKAGE = "org.bromo.device.commands";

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
        String lookUp = parameter.getAnnotatedType().isAnnotationPresent(Nullable.class) ? "optional" : "get";
        return "Handles." + lookUp + "(" + value + ", " + type.getCanonicalName() + ".class)";
    }

    /** Returns the dispatcher's expression that reports a fault in this command. */
    String reporter() {
        String handle = signature.level().equals("DEVICE_LEVEL") ? "Native.getLong(slots)" : "0";
        String carried = "withoutResult(\"%s\", fault, %s)".formatted(name(), handle);
        if (!signature.returnsVkResult()) {
            return carried;
        }
        String returned = "CommandErrors.report(\"%s\", fault, subject(%s))".formatted(name(), handle);
        // Nobody reads a deferred result. A bad handle leaves no work undone, but a lack of memory does.
        return RemoteCall.defersResult(name()) ? "fault instanceof Error ? " + carried + " : " + returned : returned;
    }
}
