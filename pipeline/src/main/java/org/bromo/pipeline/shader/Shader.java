package org.bromo.pipeline.shader;

import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.LoweredShader;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** One stage of a pipeline, compiled. Equal stages of different pipelines share one, and so its warm code. */
public final class Shader {
    /**
     * What the device chooses for a stage.
     *
     * @param viewIsDevice whether {@code ViewIndex} reads as {@code DeviceIndex}
     */
    public record Options(int subgroupSize, boolean viewIsDevice, Checks checks, int tracedPixel) {
        public Options(int subgroupSize) {
            this(subgroupSize, false, Checks.NONE);
        }

        public Options(int subgroupSize, boolean viewIsDevice, Checks checks) {
            this(subgroupSize, viewIsDevice, checks, Lowering.NO_PIXEL);
        }

        Options tracing(int pixel) {
            return new Options(subgroupSize, viewIsDevice, checks, pixel);
        }
    }

    private final String name;
    private final Stage stage;
    private final ShaderProperties properties;
    private final Routine routine;
    private final List<Varying> varyings;
    private final BatchLayout batch;
    private final int clipDistances;
    private final int cullDistances;
    private final @Nullable GeometryLayout geometry;
    private final List<FeedbackLayout> feedback;
    private final int subgroupSize;
    private final Checks checks;
    private final long tables;
    private final BindingUsage footprint;
    private final @Nullable CompileRequest manyDrawsSource;
    private @Nullable Shader manyDraws;

    /** Known only after {@link ShaderKey#keepForTracing}. */
    volatile @Nullable ShaderKey key;

    Shader(Analysis analysis, Specialization specialization, Bindings bindings, Options options, JitTarget target) {
        stage = analysis.entry().stage();
        name = name(analysis.entry());
        properties = analysis.properties();
        subgroupSize = options.subgroupSize();
        checks = options.checks();
        LoweredShader lowered = lower(analysis, specialization, bindings, options, Set.of());
        Routine compiled = Routine.compile(lowered.program(), target);
        Set<Integer> inMemory = lowered.selected().betterInMemory();
        if (!inMemory.isEmpty()) {
            lowered = lower(analysis, specialization, bindings, options, inMemory);
            compiled = Routine.compile(lowered.program(), target);
        }
        routine = compiled;
        batch = lowered.batch();
        clipDistances = lowered.clipDistances();
        cullDistances = lowered.cullDistances();
        geometry = lowered.geometry();
        feedback = lowered.feedback();
        List<Varying> read = new ArrayList<>();
        for (Varying varying : lowered.varyings()) {
            if (routine.inputs().contains(varying.port())
                    || lowered.reinterpolated().contains(varying.port())) {
                read.add(varying);
            }
        }
        varyings = List.copyOf(read);
        tables = lowered.tables().isEmpty() ? 0 : Tables.allocate(this, lowered.tables());
        footprint = new BindingUsage(routine.program());
        manyDrawsSource = stage == Stage.VERTEX && footprint.readsPushConstants()
                ? new CompileRequest(analysis, specialization, new Bindings(bindings.all(), true), options, target)
                : null;
    }

    private static LoweredShader lower(
            Analysis analysis,
            Specialization specialization,
            Bindings bindings,
            Options options,
            Set<Integer> inMemory) {
        return Lowering.lower(
                analysis,
                specialization,
                bindings,
                options.subgroupSize(),
                options.viewIsDevice(),
                name(analysis.entry()),
                options.checks(),
                options.tracedPixel(),
                inMemory);
    }

    /** Returns the process's shader for these arguments; throws {@link SpirvException}. */
    public static Shader of(
            SpirvModule module,
            Stage stage,
            String entryPoint,
            Specialization specialization,
            Bindings bindings,
            Options options) {
        return new ShaderKey(module, module.entryPoint(stage, entryPoint), specialization, bindings, options).shader();
    }

    /** Compiles a shader that nothing shares; throws {@link SpirvException}. */
    public static Shader compile(
            Analysis analysis, Specialization specialization, Bindings bindings, Options options, JitTarget target) {
        if (Math.max(analysis.calls().nesting(), analysis.module().declarationNesting()) > CompileRequest.SHALLOW) {
            return new CompileRequest(analysis, specialization, bindings, options, target).compile();
        }
        return new Shader(analysis, specialization, bindings, options, target);
    }

    /** It depends on no debug information, and can be part of a class's name. */
    private static String name(EntryPoint entry) {
        StringBuilder name = new StringBuilder(entry.stage().name().toLowerCase(Locale.ROOT)).append('_');
        for (int i = 0; i < Math.min(entry.name().length(), 64); i++) {
            char letter = entry.name().charAt(i);
            name.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '_');
        }
        return name.toString();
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

    /** The caller zeroes private and shared memory for each batch. */
    public Routine routine() {
        return routine;
    }

    public Checks checks() {
        return checks;
    }

    public BindingUsage footprint() {
        return footprint;
    }

    /** Whether it is a vertex shader that reads push constants. */
    public boolean hasFormForManyDraws() {
        return manyDrawsSource != null;
    }

    /** The same shader for a batch whose lanes come from draws with different push constants. */
    public synchronized Shader forManyDraws() {
        if (manyDraws == null) {
            CompileRequest from = Objects.requireNonNull(manyDrawsSource);
            manyDraws = compile(from.analysis(), from.specialization(), from.bindings(), from.options(), from.target());
        }
        return manyDraws;
    }

    /** Compiles the same fragment shader, with probes that record what it does at a pixel; throws {@link SpirvException}. */
    public Shader traced(int x, int y) {
        return Objects.requireNonNull(key).traced(x | y << 16);
    }

    /** The inputs of a fragment shader that its optimised code reads. */
    public List<Varying> varyings() {
        return varyings;
    }

    /** How many a vertex or a geometry shader writes. */
    public int clipDistances() {
        return clipDistances;
    }

    public int cullDistances() {
        return cullDistances;
    }

    /** Only a geometry shader has one. */
    public GeometryLayout geometry() {
        return Objects.requireNonNull(geometry);
    }

    /** For each buffer to which transform feedback would write its outputs. */
    public List<FeedbackLayout> feedback() {
        return feedback;
    }

    /** The address for {@link Ports#TABLES}, which is valid while this shader is reachable. */
    public long tables() {
        return tables;
    }

    /** The most lanes that a batch may have. With barriers or shared memory they are whole, padded workgroups. */
    public int maxLanes() {
        return batch.lanes();
    }

    /** For a batch, however few lanes it has. */
    public int privateBytes() {
        return batch.privateBytes();
    }

    /** For each workgroup slot. */
    public int sharedBytes() {
        return batch.sharedBytes();
    }

    public int workgroupSize(int axis) {
        return batch.workgroup().get(axis);
    }

    public int subgroupSize() {
        return subgroupSize;
    }

    /** Native memory that goes when its shader does. */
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
