package org.bromo.pipeline.shader;

import java.util.List;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.records.Bindings;
import org.bromo.pipeline.records.Varying;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;

/** One stage of a pipeline, compiled. Equal stages of different pipelines share one, and so its warm code. */
public abstract class Shader {
    /** What the device chooses for a stage. */
    public record Options(int subgroupSize) {}

    /** Throws {@link SpirvException}. */
    public static Shader of(
            SpirvModule module,
            Stage stage,
            String entryPoint,
            Specialization specialization,
            Bindings bindings,
            Options options) {
        throw SpirvException.unsupported("entry point " + entryPoint);
    }

    public abstract String name();

    public abstract Stage stage();

    public abstract ShaderProperties properties();

    public abstract Routine routine();

    public abstract List<Varying> varyings();

    public abstract int clipDistances();

    public abstract int cullDistances();

    public abstract long tables();

    public abstract int maxLanes();

    public abstract int privateBytes();

    public abstract int sharedBytes();

    public abstract int workgroupSize(int axis);

    public abstract int subgroupSize();
}
