package org.bromo.pipeline.emit;

import jdk.internal.module.Modules;
import org.bromo.pipeline.run.Promoter;

/** Loads the Vector API when the first fused loop needs it. Asking for it at start-up would print a warning. */
public final class VectorModule {
    private static boolean loaded;

    private VectorModule() {}

    public static synchronized void load() {
        if (!loaded) {
            Modules.loadModule("jdk.incubator.vector");
            loaded = true;
        }
    }

    static void openTo(ClassLoader loader) {
        if (!Promoter.CAN_FUSE) {
            throw new UnsupportedOperationException("BROMO_JIT=fused needs Java 25, and this is " + Runtime.version());
        }
        load();
        Modules.addExports(Object.class.getModule(), "jdk.internal.vm.vector", loader.getUnnamedModule());
    }
}
