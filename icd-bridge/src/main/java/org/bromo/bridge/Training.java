package org.bromo.bridge;

import java.io.IOException;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the driver does only while HotSpot records what to put in the AOT cache. */
final class Training {
    private static final String ENDING = ".class";

    private Training() {}

    /**
     * Loads every class of the driver into the cache. A class there costs each start 15 µs. One outside it costs 400
     * µs, and the first also opens the jar.
     */
    static void loadEveryClass() {
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String file = entry.getName();
                if (file.startsWith("org/bromo/") && file.endsWith(ENDING)) {
                    String name = file.substring(0, file.length() - ENDING.length());
                    Class.forName(name.replace('/', '.'), false, Training.class.getClassLoader());
                }
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new LinkageError("the driver's jar is damaged", e);
        }
    }
}
