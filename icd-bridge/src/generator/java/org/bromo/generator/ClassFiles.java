package org.bromo.generator;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads from a static method's bytecode what reflection does not tell. */
final class ClassFiles {
    private static final Map<Class<?>, ClassModel> MODELS = new HashMap<>();

    private ClassFiles() {}

    static List<String> parameterNames(Method method) {
        Map<Integer, String> names = new HashMap<>();
        code(method).forEach(element -> {
            if (element instanceof LocalVariable variable) {
                names.putIfAbsent(variable.slot(), variable.name().stringValue());
            }
        });
        return IntStream.range(0, method.getParameterCount())
                .mapToObj(index -> Objects.requireNonNull(names.get(slotOf(method, index))))
                .toList();
    }

    static boolean usesParameter(Method method, int index) {
        int slot = slotOf(method, index);
        return code(method).anyMatch(element -> element instanceof LoadInstruction load && load.slot() == slot);
    }

    private static int slotOf(Method method, int index) {
        return Stream.of(method.getParameterTypes())
                .limit(index)
                .mapToInt(type -> type == long.class || type == double.class ? 2 : 1)
                .sum();
    }

    private static Stream<CodeElement> code(Method method) {
        String descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .toMethodDescriptorString();
        return MODELS.computeIfAbsent(method.getDeclaringClass(), ClassFiles::parse).methods().stream()
                .filter(each -> each.methodName().equalsString(method.getName())
                        && each.methodType().equalsString(descriptor))
                .findFirst()
                .orElseThrow()
                .code()
                .orElseThrow()
                .elementStream();
    }

    private static ClassModel parse(Class<?> type) {
        try (InputStream file = Objects.requireNonNull(type.getResourceAsStream(type.getSimpleName() + ".class"))) {
            return ClassFile.of().parse(file.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
