package org.bromo.pipeline.emit;

import jdk.internal.module.Modules;
import org.bromo.pipeline.run.Promoter;

/** Loads the Vector API when the first fused loop needs it. Asking for it at start-up would print a warning. */
final class VectorModule {
    static {
        Modules.loadModule("jdk.incubator.vector");
    }

    private VectorModule() {}

    static void openTo(ClassLoader loader) {
        if (!Promoter.CAN_FUSE) {
            throw new UnsupportedOperationException("BROMO_JIT=fused needs Java 25, and this is " + Runtime.version());
        }
        Modules.addExports(Object.class.getModule(), "jdk.internal.vm.vector", loader.getUnnamedModule());
    }
}
