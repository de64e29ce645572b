package org.bromo.rasterizer.explain;

import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.tracer.Tracing;
import org.bromo.rasterizer.state.BoundShaders;

/** Compiles the forms of shaders that have probes, and keeps them for as long as the plain ones live. */
public final class TracedShaders {
    public final TraceRecorder recorder;

    private final Subject subject;
    private final Map<Shader, Shader> traced = new WeakHashMap<>();

    public TracedShaders(TraceRecorder recorder, Subject subject) {
        this.recorder = recorder;
        this.subject = subject;
    }

    /** Whether a shader can store to the kind of memory that the trace is about. */
    public boolean mayStore(Shader shader) {
        return switch (subject) {
            case Subject.Pixel pixel ->
                !pixel.image().isEmpty() && shader.properties().has(ShaderProperty.WRITES_IMAGES);
            case Subject.Bytes _ -> shader.properties().hasSideEffects();
            case Subject.Vertex _ -> false;
        };
    }

    /** Returns the shader with probes. If it cannot have any, this adds a remark and returns the shader itself. */
    public Shader of(Shader shader, List<String> remarks) {
        int pixel = subject instanceof Subject.Pixel at && shader.stage().shadesFragments() && !mayStore(shader)
                ? at.x() | at.y() << 16
                : Tracing.ALL;
        try {
            return traced.computeIfAbsent(shader, plain -> plain.traced(new Tracing(recorder, pixel)));
        } catch (SpirvException e) {
            remarks.add("its " + shader.stage() + " shader cannot be traced: " + e.getMessage());
            return shader;
        }
    }

    /** Gives probes to the shaders of some stages, and to all that may store to the watched memory. */
    public BoundShaders of(BoundShaders shaders, Predicate<Stage> wanted, List<String> remarks) {
        BoundShaders result = shaders;
        for (Shader shader : shaders) {
            if (wanted.test(shader.stage()) || (recorder.isWatching() && mayStore(shader))) {
                result = result.with(shader.stage(), of(shader, remarks));
            }
        }
        return result;
    }
}
