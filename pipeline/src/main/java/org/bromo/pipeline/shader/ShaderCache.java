package org.bromo.pipeline.shader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.Resource;
import org.bromo.pipeline.records.Bindings;
import org.bromo.pipeline.run.Target;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.jspecify.annotations.Nullable;

/**
 * The process's shaders, of which those used last are kept. A key holds only what the code depends on, so pipelines
 * share a shader even where their layouts differ in bindings that it does not use.
 */
final class ShaderCache {
    /** In words of SPIR-V, which stand for the memory that the shaders hold. */
    private static final int CAPACITY = 1 << 19;

    /** What even the smallest shader weighs, with its classes. */
    private static final int OVERHEAD = 1024;

    private static final LinkedHashMap<Key, Shader> SHADERS = new LinkedHashMap<>(64, 0.75f, true);
    private static long weight;

    /** Not a record, whose generated methods are slow to link in a new JVM. */
    private static final class Key {
        final SpirvModule module;
        final List<@Nullable Object> rest = new ArrayList<>();

        Key(SpirvModule module) {
            this.module = module;
        }

        int weight() {
            return module.wordCount() + OVERHEAD;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && key.rest.equals(rest) && key.module.equals(module);
        }

        @Override
        public int hashCode() {
            return 31 * module.hashCode() + rest.hashCode();
        }
    }

    private ShaderCache() {}

    static Shader get(
            SpirvModule module,
            EntryPoint entry,
            Specialization specialization,
            Bindings bindings,
            Shader.Options options) {
        Key key = key(module, entry, specialization, bindings, options);
        synchronized (SHADERS) {
            Shader known = SHADERS.get(key);
            if (known != null) {
                return known;
            }
        }
        Shader built = Shader.compile(Analysis.of(module, entry), specialization, bindings, options, Target.current());
        synchronized (SHADERS) {
            Shader rival = SHADERS.putIfAbsent(key, built);
            if (rival != null) {
                return rival;
            }
            weight += key.weight();
            while (weight > CAPACITY && SHADERS.size() > 1) {
                weight -= SHADERS.pollFirstEntry().getKey().weight();
            }
            return built;
        }
    }

    private static Key key(
            SpirvModule module,
            EntryPoint entry,
            Specialization specialization,
            Bindings bindings,
            Shader.Options options) {
        Key key = new Key(module);
        Collections.addAll(key.rest, entry.stage(), entry.name(), options.subgroupSize());
        for (int id : module.specializationIds()) {
            key.rest.add(specialization.values().get(id));
        }
        for (Instruction variable : module.variables()) {
            if (Resource.is(variable)) {
                Resource resource = Resource.of(module, variable);
                Bindings.Binding binding = bindings.find(resource.set(), resource.binding());
                key.rest.add(
                        binding == null ? null : List.of(binding.offset(), binding.count(), binding.dynamicIndex()));
            }
        }
        return key;
    }
}
