package org.bromo.pipeline.shader;

import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.stage.StageResult;
import org.bromo.pipeline.tracer.Tracing;
import org.jspecify.annotations.Nullable;

/**
 * One compiled stage of a pipeline. Equal stages of different pipelines share one object, and so share its warm code.
 */
public final class Shader {
    /**
     * What the device chooses for a stage.
     *
     * @param viewIsDevice whether {@code ViewIndex} reads as {@code DeviceIndex}
     * @param tracing the probes of {@code bromo explain}, or null
     * @param acrossRows whether the shader is the form {@link Shader#acrossRows}
     */
    public record Options(
            int subgroupSize,
            boolean viewIsDevice,
            Checks checks,
            @Nullable Tracing tracing,
            boolean acrossRows) {
        public Options(int subgroupSize) {
            this(subgroupSize, false, Checks.NONE);
        }

        public Options(int subgroupSize, boolean viewIsDevice, Checks checks) {
            this(subgroupSize, viewIsDevice, checks, null, false);
        }

        Options with(Tracing probes) {
            return new Options(subgroupSize, viewIsDevice, checks, probes, acrossRows);
        }

        Options crossingRows() {
            return new Options(subgroupSize, viewIsDevice, checks, tracing, true);
        }
    }

    private final String name;
    private final Stage stage;
    private final ShaderProperties properties;
    private final Routine routine;
    private final StageResult result;
    private final BatchLayout batch;
    private final int subgroupSize;
    private final Checks checks;
    private final long tables;
    private final BindingUsage bindingUsage;
    private final @Nullable CompileRequest manyDrawsSource;
    private @Nullable Shader manyDraws;
    private final @Nullable CompileRequest acrossRowsSource;
    private @Nullable Shader acrossRows;

    /** The shader's key, which is set only after {@link ShaderKey#keepForTracing}. */
    volatile @Nullable ShaderKey key;

    Shader(CompileRequest request) {
        stage = request.analysis().entry().stage();
        name = request.name();
        properties = request.analysis().properties();
        subgroupSize = request.options().subgroupSize();
        checks = request.options().checks();
        LoweredShader lowered = EntryPointLowering.lower(request, Set.of());
        Routine compiled = Routine.compile(lowered.program(), request.target());
        // Only the optimised code shows which arrays are better off in memory, so such a shader is compiled twice.
        Set<Integer> inMemory = lowered.selected().betterInMemory();
        if (!inMemory.isEmpty()) {
            lowered = EntryPointLowering.lower(request, inMemory);
            compiled = Routine.compile(lowered.program(), request.target());
        }
        routine = compiled;
        batch = lowered.batch();
        result = lowered.result().readingOnly(routine.inputs());
        tables = lowered.tables().isEmpty() ? 0 : Tables.allocate(this, lowered.tables());
        bindingUsage = new BindingUsage(routine.program());
        manyDrawsSource =
                result.batchesManyDraws() && bindingUsage.readsPushConstants() ? request.forManyDraws() : null;
        boolean readsRow = routine.inputs().contains(Ports.WORKGROUP_ID.get(1))
                || routine.inputs().contains(Ports.WORKGROUP_ID.get(2));
        boolean rowMatters = stage == Stage.COMPUTE && readsRow && batch.workgroups(subgroupSize) > 1;
        acrossRowsSource = rowMatters && !request.options().acrossRows() ? request.acrossRows() : null;
    }

    /** Returns the process's shared shader for these arguments, or throws {@link SpirvException}. */
    public static Shader of(
            SpirvModule module,
            Stage stage,
            String entryPoint,
            Specialization specialization,
            Bindings bindings,
            Options options) {
        return new ShaderKey(module, module.entryPoint(stage, entryPoint), specialization, bindings, options).shader();
    }

    /** Compiles a shader that nothing shares, or throws {@link SpirvException}. */
    public static Shader compile(
            Analysis analysis, Specialization specialization, Bindings bindings, Options options, JitTarget target) {
        return new CompileRequest(analysis, specialization, bindings, options, target).compile();
    }

    public String name() {
        return name;
    }

    public Stage stage() {
        return stage;
    }

    public ShaderProperties properties() {
        return properties;
    }

    /** Returns the shader's code. The caller must zero its private and shared memory for each batch. */
    public Routine routine() {
        return routine;
    }

    public Checks checks() {
        return checks;
    }

    public BindingUsage bindingUsage() {
        return bindingUsage;
    }

    /** Whether the shader has a form {@link #forManyDraws}, as a vertex shader that reads push constants does. */
    public boolean hasFormForManyDraws() {
        return manyDrawsSource != null;
    }

    /** Returns the same shader for a batch whose lanes come from draws with different push constants. */
    public synchronized Shader forManyDraws() {
        if (manyDraws == null) {
            manyDraws = Objects.requireNonNull(manyDrawsSource).compile();
        }
        return manyDraws;
    }

    /**
     * Whether the workgroups of a batch must be in one row of their dispatch, because the code takes their y and z as
     * uniform.
     */
    public boolean keepsToRows() {
        return acrossRowsSource != null;
    }

    /** Returns the form of a shader that {@link #keepsToRows} for a dispatch whose rows would fill its batches badly. */
    public synchronized Shader acrossRows() {
        if (acrossRows == null) {
            acrossRows = Objects.requireNonNull(acrossRowsSource).compile();
        }
        return acrossRows;
    }

    /** Compiles the same shader with probes that record what it does, or throws {@link SpirvException}. */
    public Shader traced(Tracing tracing) {
        return Objects.requireNonNull(key).traced(tracing);
    }

    /** Returns what the stages around the shader must know about it. The next methods are short cuts into it. */
    public StageResult result() {
        return result;
    }

    /** Returns the result of a shader whose stage feeds the rasterizer. */
    public StageResult.PreRasterization preRasterization() {
        return (StageResult.PreRasterization) result;
    }

    /** Returns the inputs of a fragment shader that its optimised code reads. */
    public List<Varying> varyings() {
        return ((StageResult.Fragment) result).varyings;
    }

    public int clipDistances() {
        return preRasterization().clipDistances;
    }

    public int cullDistances() {
        return preRasterization().cullDistances;
    }

    /** Returns the result of a tessellation control shader. */
    public StageResult.Control control() {
        return (StageResult.Control) result;
    }

    /** Returns the result of a tessellation evaluation shader. */
    public StageResult.Evaluation evaluation() {
        return (StageResult.Evaluation) result;
    }

    /** Returns the result of a task shader. */
    public StageResult.Task task() {
        return (StageResult.Task) result;
    }

    /** Returns the result of a shader of a ray tracing pipeline. */
    public StageResult.RayTracing rayTracing() {
        return (StageResult.RayTracing) result;
    }

    /** Returns the layout of a mesh shader. */
    public MeshLayout mesh() {
        return ((StageResult.Mesh) result).layout;
    }

    /** Returns the layout of a geometry shader. */
    public GeometryLayout geometry() {
        return ((StageResult.Geometry) result).layout;
    }

    /** Returns the layout of each buffer to which transform feedback would write the shader's outputs. */
    public List<FeedbackLayout> feedback() {
        return stage.feedsRasterizer() ? preRasterization().feedback : List.of();
    }

    /** Returns the address for {@link Ports#TABLES}, which is valid while this shader is reachable. */
    public long tables() {
        return tables;
    }

    /**
     * Returns the most lanes that a batch may have. With barriers or shared memory they make whole, padded workgroups.
     */
    public int maxLanes() {
        return batch.lanes();
    }

    /** Returns the private memory that a batch needs, however few lanes it has. */
    public int privateBytes() {
        return batch.privateBytes();
    }

    /** Returns the shared memory that each workgroup of a batch needs. */
    public int sharedBytes() {
        return batch.sharedBytes();
    }

    public int workgroupSize(int axis) {
        return batch.workgroup().get(axis);
    }

    public int subgroupSize() {
        return subgroupSize;
    }

    /** The native memory of a shader's constant tables, which is freed when the shader is collected. */
    private record Tables(long address) implements Runnable {
        private static final Cleaner CLEANER = Cleaner.create();

        static long allocate(Shader owner, List<Integer> words) {
            long address = Native.allocate(4L * words.size());
            CLEANER.register(owner, new Tables(address));
            for (int i = 0; i < words.size(); i++) {
                Native.putInt(address + 4L * i, words.get(i));
            }
            return address;
        }

        @Override
        public void run() {
            Native.free(address);
        }
    }
}
