package org.bromo.pipeline.shader;

import java.util.LinkedHashMap;

/** The process's shaders, of which those used last are kept. */
final class ShaderCache {
    /** In words of SPIR-V, which stand for the memory that the shaders hold. */
    private static final int CAPACITY = 1 << 19;

    /** What even the smallest shader weighs, with its classes. */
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
