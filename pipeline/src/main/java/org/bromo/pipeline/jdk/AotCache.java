package org.bromo.pipeline.jdk;

import jdk.internal.misc.CDS;

/** What Bromo must know of HotSpot's ahead-of-time (AOT) cache, which holds loaded classes for a quick start. */
public final class AotCache {
    private AotCache() {}

    /** Returns whether this JVM is the build's training process, from which HotSpot fills the cache. */
    public static boolean isTraining() {
        return CDS.isDumpingArchive();
    }
}
