package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/** Defines generated classes on demand. Each routine has its own, so that its classes are unloaded with it. */
final class GeneratedClasses extends ClassLoader {
    private final Map<String, byte[]> files = new HashMap<>();

    GeneratedClasses(ClassLoader parent) {
        super(parent);
    }

    synchronized void add(String internalName, byte[] file) {
        files.put(internalName.replace('/', '.'), file);
    }

    /** Looks here first: asking the parent would search its jars and build an exception for each class. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] file = files.get(name);
        if (file == null) {
            return getParent().loadClass(name);
        }
        Class<?> known = findLoadedClass(name);
        return known != null ? known : defineClass(name, file, 0, file.length);
    }

    /** Runs no constructor: reflection would spin method handles for each class. */
    <T> T instantiate(String internalName, Class<T> superclass) {
        try {
            Class<?> generated = loadClass(internalName.replace('/', '.'));
            return superclass.cast(Unsafe.getUnsafe().allocateInstance(generated));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(internalName, e);
        }
    }
}
