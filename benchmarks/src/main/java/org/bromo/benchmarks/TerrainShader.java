package org.bromo.benchmarks;

import static org.lwjgl.util.shaderc.Shaderc.*;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.records.Bindings;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Target;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What the benchmarks share: an arithmetic-heavy fragment shader, one batch of its lanes, and the driver's flags. */
@State(Scope.Thread)
@Fork(
        value = 1,
        jvmArgsAppend = {
            "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.vm.vector=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            // The flags of the driver's own JVM that bear on these results.
            "-XX:+UseSerialGC",
            "-XX:+UseCMoveUnconditionally",
            "-XX:+UseVectorCmov",
            "-XX:LoopMaxUnroll=8",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=MaxNodeLimit,org.bromo.generated.routines.*::*,10"
        })
public abstract class TerrainShader {
    private static final String FILE = "terrain.frag";

    final Frame frame = new Frame();

    private final int[] words = toSpirv(source());

    protected TerrainShader() {
        for (int lane = 0; lane < Frame.BATCH; lane++) {
            frame.floats(Ports.FRAG_COORD.get(0))[lane] = (lane & 15) + 0.5f;
            frame.floats(Ports.FRAG_COORD.get(1))[lane] = (lane >> 4) + 0.5f;
        }
        Arrays.fill(frame.ints(Ports.COVERAGE), 1);
        frame.activate(Frame.BATCH);
    }

    /** From SPIR-V to optimised IR, past every cache. */
    final Routine compile(Settings.Jit jit) {
        SpirvModule module = SpirvModule.parse(words);
        Settings settings = Settings.current();
        return Shader.compile(
                        Analysis.of(module, module.entryPoint(Stage.FRAGMENT, "main")),
                        Specialization.NONE,
                        new Bindings(List.of()),
                        new Shader.Options(settings.subgroupSize()),
                        new Target(jit, settings.vectorBits()))
                .routine();
    }

    private static String source() {
        try (InputStream in = Objects.requireNonNull(TerrainShader.class.getResourceAsStream(FILE))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int[] toSpirv(String source) {
        long compiler = shaderc_compiler_initialize();
        long result = shaderc_compile_into_spv(compiler, source, shaderc_fragment_shader, FILE, "main", 0);
        try {
            if (shaderc_result_get_num_errors(result) > 0) {
                throw new IllegalStateException(shaderc_result_get_error_message(result));
            }
            IntBuffer spirv =
                    Objects.requireNonNull(shaderc_result_get_bytes(result)).asIntBuffer();
            int[] copy = new int[spirv.remaining()];
            spirv.get(copy);
            return copy;
        } finally {
            shaderc_result_release(result);
            shaderc_compiler_release(compiler);
        }
    }
}
