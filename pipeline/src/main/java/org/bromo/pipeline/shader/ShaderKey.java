package org.bromo.pipeline.shader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.tracer.Tracing;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a shader. Keys are equal where the code is, so pipelines share a shader even where their layouts differ in
 * bindings that it does not use. This is not a record, because a record's generated methods are slow to link in a new
 * JVM.
 */
public final class ShaderKey {
    private static volatile boolean keptForTracing;

    private final SpirvModule module;
    private final EntryPoint entry;
    private final Specialization specialization;
    private final Bindings bindings;
    private final Shader.Options options;
    private final List<@Nullable Object> rest = new ArrayList<>();

    public ShaderKey(
            SpirvModule module,
            EntryPoint entry,
            Specialization specialization,
            Bindings bindings,
            Shader.Options options) {
        this.module = module;
        this.entry = entry;
        this.specialization = specialization;
        this.bindings = bindings;
        this.options = options;
        Collections.addAll(
                rest,
                entry.stage(),
                entry.name(),
                options.subgroupSize(),
                options.viewIsDevice(),
                bindings.usesDescriptorBuffers(),
                options.checks().key());
        for (int id : module.specializationIds()) {
            rest.add(specialization.values().get(id));
        }
        for (Instruction variable : module.variables()) {
            if (ShaderResource.is(variable)) {
                ShaderResource resource = ShaderResource.of(module, variable);
                Bindings.Binding binding = bindings.find(resource.set(), resource.binding());
                rest.add(
                        binding == null
                                ? null
                                : List.of(
                                        binding.offset(), binding.count(), binding.dynamicIndex(), binding.storage()));
            }
        }
    }

    /** Returns the process's shared shader for this key, or throws {@link SpirvException}. */
    public Shader shader() {
        Shader shader = ShaderCache.get(this);
        if (keptForTracing) {
            shader.key = this;
        }
        return shader;
    }

    /** Says whether later shaders keep their modules, which {@link Shader#traced} needs. */
    public static void keepForTracing(boolean keep) {
        keptForTracing = keep;
    }

    Shader traced(Tracing tracing) {
        return Shader.compile(
                Analysis.of(module, entry), specialization, bindings, options.with(tracing), JitTarget.current());
    }

    Shader compile() {
        return Shader.compile(Analysis.of(module, entry), specialization, bindings, options, JitTarget.current());
    }

    int wordCount() {
        return module.wordCount();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ShaderKey key && key.rest.equals(rest) && key.module.equals(module);
    }

    @Override
    public int hashCode() {
        return 31 * module.hashCode() + rest.hashCode();
    }
}
