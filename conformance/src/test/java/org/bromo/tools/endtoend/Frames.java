package org.bromo.tools.endtoend;

import static org.bromo.pipeline.format.Format.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.ImageType;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.pipeline.sampling.ViewRecord;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.shaderc.TargetEnvironment;

/** Scenarios that print the name and the hash of each frame that stands for the rendering version. */
final class Frames {
    private static final int LANES = 256;

    /** Covers what AmberScript cannot ask for: trilinear sampling, and anisotropic sampling of a plane. */
    private static final List<Sampled> SAMPLED = List.of(
            new Sampled(Shape.PLANE, R8G8B8A8_SRGB),
            new Sampled(Shape.CUBE, R16G16B16A16_SFLOAT),
            new Sampled(Shape.VOLUME, E5B9G9R9_UFLOAT_PACK32),
            new Sampled(Shape.LINE, BC3_UNORM_BLOCK),
            new Sampled(Shape.LINE, BC5_SNORM_BLOCK),
            new Sampled(Shape.LINE, EAC_R11G11_UNORM_BLOCK),
            new Sampled(Shape.PLANE, ASTC_6x5_UNORM_BLOCK));

    private record Sampled(Shape shape, Format format) {}

    private Frames() {}

    static void print(LogicalDevice unused) throws IOException, NoSuchAlgorithmException {
        printAll(null);
    }

    private static void printAll(TraceRequest trace) throws IOException, NoSuchAlgorithmException {
        try (Stream<Path> files = Files.list(Host.resource("frames"))) {
            for (Path script : files.sorted().toList()) {
                print(script.getFileName().toString(), render(Script.read(script), trace));
            }
        }
        for (Sampled each : SAMPLED) {
            print(each.shape + "-" + each.format, List.of(sample(each)));
        }
    }

    /** Runs the scripts with the probes of {@code bromo explain}, at a pixel that every script covers. */
    static void printTraced(LogicalDevice unused) throws IOException, NoSuchAlgorithmException {
        Path folder = Files.createTempDirectory("bromo-frames-");
        try {
            printAll(new TraceRequest(35, 15, 0, 1, false, folder));
            assertTrue(
                    Stream.of(folder.toFile().listFiles()).anyMatch(trace -> trace.length() > 5000),
                    "nothing was traced");
        } finally {
            try (Stream<Path> traces = Files.list(folder)) {
                traces.forEach(trace -> trace.toFile().delete());
            }
            Files.delete(folder);
        }
    }

    private static void print(String name, List<byte[]> contents) throws NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        contents.forEach(digest::update);
        System.out.println(name + " " + HexFormat.of().formatHex(digest.digest()));
    }

    private static List<byte[]> render(Script script, TraceRequest trace) {
        try (Runner runner = Runner.open(
                new CompiledScript(script, TargetEnvironment.named("spv1.0")), Manifests.choose(null), trace)) {
            script.steps().forEach(command -> assertEquals(Optional.empty(), runner.step(command)));
            return script.buffers().stream()
                    .filter(buffer -> buffer.shape().samples() == 1)
                    .map(buffer -> runner.contents(buffer).array().clone())
                    .toList();
        }
    }

    /** This runs in the host's own JVM, and not in its renderer. */
    private static byte[] sample(Sampled sampled) {
        Shape shape = sampled.shape;
        var layout = new ImageLayout(
                sampled.format, 24, 24, shape == Shape.VOLUME ? 5 : 1, 3, shape == Shape.CUBE ? 6 : 1, 1, false);
        Random random = new Random(1);
        byte[] noise = new byte[(int) layout.bytes()];
        random.nextBytes(noise);
        long view = Native.allocate(ViewRecord.BYTES + SamplerRecord.BYTES + noise.length);
        long sampler = view + ViewRecord.BYTES;
        long texels = sampler + SamplerRecord.BYTES;
        Native.write(noise, 0, texels, noise.length);
        ViewRecord.writeImage(
                view,
                IntStream.range(0, layout.levels())
                        .mapToObj(level -> layout.surface(texels, VK_IMAGE_ASPECT_COLOR_BIT, level))
                        .toList());
        SamplerRecord state = new SamplerRecord();
        state.magFilter = state.minFilter = VK_FILTER_LINEAR;
        state.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
        state.maxLod = VK_LOD_CLAMP_NONE;
        state.maxAnisotropy = 4;
        state.write(sampler);

        RegisterFile registers = new RegisterFile();
        registers.activate(LANES);
        Builder b = new Builder("sample");
        Value[] given = new Value[9];
        for (int i = 0; i < given.length; i++) {
            Port port = Port.varying("given", Type.F32, i);
            given[i] = b.input(port);
            for (int lane = 0; lane < LANES; lane++) {
                registers.floats(port)[lane] = (random.nextFloat() - 0.5f) * (i < 3 ? 3 : 0.3f);
            }
        }
        ImageOperands operands = new ImageOperands(List.of(given).subList(0, 3));
        operands.gradientX = List.of(given).subList(3, 6);
        operands.gradientY = List.of(given).subList(6, 9);
        List<Value> channels =
                new Images(b, new ImageType(shape, false, Type.F32), b.i64(view)).sample(b.i64(sampler), operands);
        for (int i = 0; i < 4; i++) {
            b.output(result(i), b.bits(channels.get(i)));
        }
        Routine.compile(b.finish()).run(registers);
        Native.free(view);
        ByteBuffer bytes = ByteBuffer.allocate(16 * LANES);
        for (int i = 0; i < 4; i++) {
            bytes.asIntBuffer().put(i * LANES, registers.ints(result(i)), 0, LANES);
        }
        return bytes.array();
    }

    private static Port result(int channel) {
        return Port.varying("result", Type.I32, 1 + channel);
    }
}
