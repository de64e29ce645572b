package org.bromo.generator;

import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import org.lwjgl.system.NativeType;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkPhysicalDevice;

/**
 * A Vulkan command as LWJGL declares it.
 *
 * @param raw the method that has C's parameters, with pointers as longs
 * @param typed the methods that name the parameters' C types, but leave out the lengths of arrays
 * @param providers the extensions that bring the command, or its version as in {@code VK11}
 */
record Signature(String name, Method raw, List<Method> typed, List<String> providers) {
    /** How a value travels between C and Java. */
    enum Passed {
        VOID("void", "", ""),
        SHORT("uint16_t", "i", "Int"),
        INT("uint32_t", "i", "Int"),
        FLOAT("float", "f", "Float"),
        LONG("uint64_t", "l", "Long");

        final String cType;
        final String slotMember;
        final String accessor;

        Passed(String cType, String slotMember, String accessor) {
            this.cType = cType;
            this.slotMember = slotMember;
            this.accessor = accessor;
        }

        static Passed of(Class<?> type) {
            return switch (type.getName()) {
                case "void" -> VOID;
                case "short" -> SHORT;
                case "int", "boolean" -> INT;
                case "float" -> FLOAT;
                default -> LONG;
            };
        }
    }

    List<Passed> parameters() {
        return Arrays.stream(raw.getParameterTypes()).map(Passed::of).toList();
    }

    List<String> parameterNames() {
        return ClassFiles.parameterNames(raw);
    }

    Passed result() {
        return Passed.of(raw.getReturnType());
    }

    boolean returnsVkResult() {
        NativeType type = typed.getFirst().getAnnotation(NativeType.class);
        return type != null && type.value().equals("VkResult");
    }

    /** Returns the constant of tables.h that says through which objects the command can be looked up. */
    String level() {
        Class<?> first = raw.getParameterTypes()[0];
        if (first.isPrimitive() || name.equals("vkGetInstanceProcAddr")) {
            return "GLOBAL_LEVEL";
        }
        if (first == VkInstance.class) {
            return "INSTANCE_LEVEL";
        }
        return first == VkPhysicalDevice.class ? "PHYSICAL_DEVICE_LEVEL" : "DEVICE_LEVEL";
    }

    /** Returns the C types of the parameters, as far as LWJGL names them. */
    List<String> nativeTypes() {
        return Arrays.stream(typed.getFirst().getParameters())
                .map(Signature::nativeType)
                .toList();
    }

    static String nativeType(Parameter parameter) {
        NativeType type = parameter.getAnnotation(NativeType.class);
        return type != null ? type.value() : parameter.getType().getSimpleName();
    }
}
