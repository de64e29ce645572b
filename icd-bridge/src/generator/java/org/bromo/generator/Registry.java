package org.bromo.generator;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.lwjgl.vulkan.VK10;

/** Vulkan's constants and commands, as LWJGL declares them in one class for each version and extension. */
final class Registry {
    private static final Pattern HOLDER = Pattern.compile("org/lwjgl/vulkan/(VK1\\d|(KHR|EXT|AMD|GOOGLE)\\w+)\\.class");
    private static final Pattern EXTENSION_OR_FEATURES =
            Pattern.compile("org/lwjgl/vulkan/([A-Z]{2}\\w+|VkPhysicalDevice\\w*Features[A-Z]*)\\.class");

    private final List<Class<?>> extensionAndFeatureClasses = new ArrayList<>();
    private final SortedMap<String, Field> constants = new TreeMap<>();
    private final Map<String, List<Method>> methods = new TreeMap<>();
    private final Map<Class<?>, String> extensions = new HashMap<>();

    Registry() throws IOException, ReflectiveOperationException, URISyntaxException {
        Path jar = Path.of(
                VK10.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (JarFile entries = new JarFile(jar.toFile())) {
            for (String file : entries.stream().map(ZipEntry::getName).toList()) {
                String name = file.replace(".class", "").replace('/', '.');
                if (EXTENSION_OR_FEATURES.matcher(file).matches()) {
                    extensionAndFeatureClasses.add(Class.forName(name, false, Registry.class.getClassLoader()));
                }
                if (HOLDER.matcher(file).matches()) {
                    read(Class.forName(name));
                }
            }
        }
    }

    private void read(Class<?> holder) throws IllegalAccessException {
        for (Field field : holder.getDeclaredFields()) {
            constants.put(field.getName(), field);
            if (field.getName().endsWith("_EXTENSION_NAME")) {
                extensions.put(holder, (String) field.get(null));
            }
        }
        for (Method method : holder.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers())) {
                methods.computeIfAbsent(method.getName(), _ -> new ArrayList<>())
                        .add(method);
            }
        }
    }

    /** Returns the names of all of Vulkan's extensions and features, whether or not Bromo supports them. */
    Set<String> extensionsAndFeatures() throws IllegalAccessException {
        Set<String> names = new TreeSet<>();
        for (Class<?> type : extensionAndFeatureClasses) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().endsWith("_EXTENSION_NAME")) {
                    names.add((String) field.get(null));
                }
            }
            for (Method method : type.getDeclaredMethods()) {
                if (method.getReturnType() == boolean.class && method.getParameterCount() == 0) {
                    names.add(method.getName());
                }
            }
        }
        return names;
    }

    /** Returns the names of all of Vulkan's structures of features. */
    List<String> featureStructures() {
        return extensionAndFeatureClasses.stream()
                .map(Class::getSimpleName)
                .filter(name -> name.startsWith("VkPhysicalDevice"))
                .toList();
    }

    /** Returns the integer constants whose names have this prefix, by the rest of their names. */
    Map<String, Integer> constants(String prefix) throws IllegalAccessException {
        Map<String, Integer> found = new TreeMap<>();
        for (Field field :
                constants.subMap(prefix, prefix + Character.MAX_VALUE).values()) {
            if (field.getType() == int.class) {
                found.put(field.getName().substring(prefix.length()), field.getInt(null));
            }
        }
        return found;
    }

    Optional<Object> constant(String name) throws IllegalAccessException {
        Field field = constants.get(name);
        return field == null ? Optional.empty() : Optional.of(field.get(null));
    }

    Optional<Signature> command(String name) {
        List<Method> typed = methods.get(name);
        if (typed == null) {
            return Optional.empty();
        }
        // Where a command takes pointers, the form that mirrors C's parameters has an n before its name.
        Method raw = methods.getOrDefault("n" + name, typed).getFirst();
        List<String> providers = typed.stream()
                .map(Method::getDeclaringClass)
                .map(holder -> extensions.getOrDefault(holder, holder.getSimpleName()))
                .distinct()
                .sorted()
                .toList();
        return Optional.of(new Signature(name, raw, typed, providers));
    }
}
