package org.bromo.bridge;

import java.io.IOException;
import java.util.Collections;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the driver does only while HotSpot records what to put in the AOT cache. */
final class Training {
    private static final String ENDING = ".class";

    /** Only the sanitizer and {@code bromo explain} need these packages, and they are slow anyway. */
    private static final Set<String> DIAGNOSTIC =
            Set.of("explain", "hazards", "sanitizer", "shadow", "trace", "tracer");

    private Training() {}

    /**
     * Loads every class that an ordinary program may need into the cache. A class there costs each start 20 µs. One
     * outside it costs 400 µs, and the first also opens the jar.
     */
    static void loadClasses() {
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String file = entry.getName();
                if (file.startsWith("org/bromo/") && file.endsWith(ENDING) && !isDiagnostic(file)) {
                    String name = file.substring(0, file.length() - ENDING.length());
                    Class.forName(name.replace('/', '.'), false, Training.class.getClassLoader());
                }
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new LinkageError("the driver's jar is damaged", e);
        }
    }

    private static boolean isDiagnostic(String file) {
        int end = file.lastIndexOf('/');
        return DIAGNOSTIC.contains(file.substring(file.lastIndexOf('/', end - 1) + 1, end));
    }
}
