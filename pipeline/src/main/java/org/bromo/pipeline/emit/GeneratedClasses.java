package org.bromo.pipeline.emit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.bromo.pipeline.jdk.HeapObjects;

/** Defines generated classes on demand. They are unloaded together, with the last routine that uses them. */
public final class GeneratedClasses extends ClassLoader {
    /** The loaders that routines can share. Each key is its loader's own map of files. */
    private static final Map<Map<String, String>, WeakReference<GeneratedClasses>> SHARED = new WeakHashMap<>();

    /**
     * The class files by class name. Each is held as a string with one character for each byte, since a string compares
     * by its contents and keeps its hash.
     */
    private final Map<String, String> files = new HashMap<>();

    GeneratedClasses(ClassLoader parent) {
        super(parent);
    }

    public synchronized void add(String internalName, byte[] file) {
        files.put(internalName.replace('/', '.'), new String(file, ISO_8859_1));
    }

    /** Returns a loader of equal files if one is in use, so that the JVM interprets and compiles them only once. */
    public GeneratedClasses share() {
        synchronized (SHARED) {
            WeakReference<GeneratedClasses> reference = SHARED.get(files);
            GeneratedClasses known = reference == null ? null : reference.get();
            if (known != null) {
                return known;
            }
            // The map would keep an equal key that is about to be collected.
            SHARED.remove(files);
            SHARED.put(files, new WeakReference<>(this));
            return this;
        }
    }

    /** Looks here first: asking the parent would search its jars and build an exception for each class. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        String file = files.get(name);
        if (file == null) {
            return getParent().loadClass(name);
        }
        Class<?> known = findLoadedClass(name);
        return known != null ? known : defineClass(name, file.getBytes(ISO_8859_1), 0, file.length());
    }

    /** Returns an instance without running a constructor, since reflection would spin method handles for each class. */
    public <T> T instantiate(String internalName, Class<T> superclass) {
        try {
            Class<?> generated = loadClass(internalName.replace('/', '.'));
            return superclass.cast(HeapObjects.allocate(generated));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(internalName, e);
        }
    }
}
