package org.bromo.pipeline.shader;

import java.util.LinkedHashMap;

/** The process's cache of compiled shaders, which drops the least recently used when it is full. */
final class ShaderCache {
    /** The capacity is in words of SPIR-V, which stand for the memory that the shaders hold. */
    private static final int CAPACITY = 1 << 19;

    /** The words that each shader counts beyond its module's, for its generated classes. */
    private static final int OVERHEAD = 1024;

    private static final LinkedHashMap<ShaderKey, Shader> SHADERS = new LinkedHashMap<>(64, 0.75f, true);
    private static long weight;

    private ShaderCache() {}

    static Shader get(ShaderKey key) {
        synchronized (SHADERS) {
            Shader known = SHADERS.get(key);
            if (known != null) {
                return known;
            }
        }
        Shader built = key.compile();
        synchronized (SHADERS) {
            Shader rival = SHADERS.putIfAbsent(key, built);
            if (rival != null) {
                return rival;
            }
            weight += key.wordCount() + OVERHEAD;
            while (weight > CAPACITY && SHADERS.size() > 1) {
                weight -= SHADERS.pollFirstEntry().getKey().wordCount() + OVERHEAD;
            }
            return built;
        }
    }
}
