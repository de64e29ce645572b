package org.bromo.benchmarks;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bromo.pipeline.jdk.VectorModule;
import org.bromo.pipeline.runtime.SharedVectorCode;

/**
 * Checks that C2 turns each hand-written vector loop into vector instructions, as {@link LoopCheck} does for the
 * generated ones. It finds the loops by searching the class path for static fields that hold a {@link SharedVectorCode}.
 *
 * <p>The argument is how many seconds the whole check may take. The exit status is 1 if a loop is never promoted, or if
 * a subclass is declared in a class without such a field, where the search would miss it.
 */
public final class SharedCodeCheck {
    private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();

    private SharedCodeCheck() {}

    public static void main(String[] arguments) throws ClassNotFoundException, InterruptedException, IOException {
        long deadline = System.nanoTime()
                + Duration.ofSeconds(Long.parseLong(arguments[0])).toNanos();
        VectorModule.require();
        List<Class<?>> classes = bromoClasses();
        List<Class<?>> owners =
                classes.stream().filter(SharedCodeCheck::holdsLoop).toList();
        for (Class<?> owner : owners) {
            Class.forName(owner.getName(), true, LOADER);
        }
        List<SharedVectorCode> waiting = new ArrayList<>(SharedVectorCode.all());
        System.out.println(waiting.size() + " loops in " + owners.size() + " classes");
        List<String> faults = new ArrayList<>();
        for (Class<?> type : classes) {
            if (SharedVectorCode.class.isAssignableFrom(type)
                    && !Modifier.isAbstract(type.getModifiers())
                    && !owners.contains(type.getNestHost())
                    && waiting.stream().noneMatch(type::isInstance)) {
                faults.add(type.getName() + ": is in no static field, so it cannot be checked");
            }
        }
        while (!waiting.isEmpty() && System.nanoTime() - deadline < 0) {
            waiting.removeIf(code -> code.isReady(1 << 24));
            Thread.sleep(50);
        }
        waiting.forEach(code -> faults.add(code.getClass().getName() + ": is not intrinsified"));
        faults.forEach(System.out::println);
        System.exit(faults.isEmpty() && !owners.isEmpty() ? 0 : 1);
    }

    private static boolean holdsLoop(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()))
                .map(Field::getType)
                .anyMatch(SharedVectorCode.class::isAssignableFrom);
    }

    /** Loads all of Bromo's classes on the class path, and initialises none. */
    private static List<Class<?>> bromoClasses() throws ClassNotFoundException, IOException {
        List<Class<?>> classes = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry);
            if (Files.isRegularFile(path)) {
                try (FileSystem jar = FileSystems.newFileSystem(path)) {
                    addClasses(jar.getPath("/"), classes);
                }
            } else {
                addClasses(path, classes);
            }
        }
        return classes;
    }

    private static void addClasses(Path root, List<Class<?>> classes) throws ClassNotFoundException, IOException {
        Path folder = root.resolve("org/bromo");
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                String name = root.relativize(file).toString().replaceFirst("\\.class$", "");
                classes.add(Class.forName(name.replace('/', '.'), false, LOADER));
            }
        }
    }
}
