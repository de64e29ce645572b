package org.bromo.pipeline.jdk;

import java.lang.module.FindException;
import jdk.internal.module.Modules;

/**
 * Makes the Vector API's classes available. The driver's own JVM has them in its AOT cache. Any other loads their module
 * now, since asking for that at start-up would print a warning.
 */
public final class VectorModule {
    /** This package calls the intrinsics with the signatures that they have in this release of Java. */
    private static final int RELEASE = 25;

    private static final boolean USABLE = Runtime.version().feature() == RELEASE && load();

    private VectorModule() {}

    /**
     * Returns whether vector code can run. Without the Vector API the driver keeps to plain loops, which give the same
     * results.
     */
    public static boolean isUsable() {
        return USABLE;
    }

    private static boolean load() {
        try {
            Class.forName("jdk.incubator.vector.Vector", false, null);
            return true;
        } catch (ClassNotFoundException e) {
            return loadModule();
        }
    }

    private static boolean loadModule() {
        try {
            Modules.loadModule("jdk.incubator.vector");
            return true;
        } catch (FindException e) {
            return false;
        }
    }

    public static void require() {
        if (!USABLE) {
            throw new UnsupportedOperationException(
                    "BROMO_JIT=fused needs the Vector API of Java 25, and this is " + Runtime.version());
        }
    }
}
