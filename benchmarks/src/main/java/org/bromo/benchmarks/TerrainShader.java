package org.bromo.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;

/**
 * The base of the compiler's benchmarks, which holds an arithmetic-heavy fragment shader, and one batch of its lanes.
 */
public abstract class TerrainShader extends Forked {
    private static final String FILE = "terrain.frag";

    final RegisterFile registers = new RegisterFile();

    private final int[] words = GlslCompiler.compile(Stage.FRAGMENT, source());

    protected TerrainShader() {
        for (int lane = 0; lane < RegisterFile.BATCH; lane++) {
            registers.floats(Ports.FRAG_COORD.get(0))[lane] = (lane & 15) + 0.5f;
            registers.floats(Ports.FRAG_COORD.get(1))[lane] = (lane >> 4) + 0.5f;
        }
        Arrays.fill(registers.ints(Ports.COVERAGE), 1);
        registers.activate(RegisterFile.BATCH);
    }

    /** Compiles the shader from SPIR-V to optimised IR, without any cache. */
    final Routine compile(Settings.Jit jit) {
        SpirvModule module = SpirvModule.parse(words);
        Settings settings = Settings.current();
        return Shader.compile(
                        Analysis.of(module, module.entryPoint(Stage.FRAGMENT, "main")),
                        Specialization.NONE,
                        new Bindings(List.of()),
                        new Shader.Options(Settings.subgroupSize(System.getenv())),
                        new JitTarget(jit, settings.vectorBits()))
                .routine();
    }

    private static String source() {
        try (InputStream in = Objects.requireNonNull(TerrainShader.class.getResourceAsStream(FILE))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
