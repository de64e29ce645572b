package org.bromo.pipeline.fuzz;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.fuzz.Generator.Dialect;
import org.bromo.pipeline.fuzz.Tree.Region;
import org.bromo.pipeline.host.Settings.Jit;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Sources;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Random compute shaders, through the whole compiler. */
class RandomShaderTest {
    private static final List<Integer> WORKGROUP_SIZES = List.of(1, 5, 13, 20, 32, 37, 64);
    private static final String FILE = "random.comp";
    private static final JitTarget KERNELS = new JitTarget(Jit.KERNELS, 0);

    private static final Bindings BINDINGS = new Bindings(IntStream.range(0, 4)
            .mapToObj(i -> new Bindings.Binding(0, i, i * DescriptorRecord.BYTES, 1, -1))
            .toList());

    /** Any fifteen seeds in a row pair each vector width with each subgroup size. */
    @Test
    void bothFormsAgreeWithTheModelAtEveryWidthAndSubgroupSize() {
        for (long seed : Campaign.seeds(75)) {
            Random random = Campaign.random(seed);
            int size = WORKGROUP_SIZES.get(random.nextInt(WORKGROUP_SIZES.size()));
            int subgroupSize = Campaign.SUBGROUP_SIZES.get((int) (seed % 5));
            Batch batch = Batch.of(random, random.nextInt(1, size < 20 ? 4 : 3), size, subgroupSize, false);
            Dialect dialect = seed % 7 == 0 ? Dialect.PORTABLE_GLSL : Dialect.GLSL;
            Tree tree = new Generator(random, dialect, false).program(random.nextInt(5, 25));
            check(seed, tree, batch, dialect, new JitTarget(Jit.FUSED, 128 << (seed % 3)));
        }
    }

    /** C2 replaces the Vector API's Java code by instructions of its own choice. */
    @Test
    @Timeout(900)
    void theFusedFormAgreesWithTheModelOnceC2HasCompiledIt() {
        for (long seed : Campaign.seeds(3)) {
            Random random = Campaign.random(seed);
            Batch batch = Batch.of(random, 4, 64, Campaign.SUBGROUP_SIZES.get((int) (seed % 5)), false);
            Tree tree = new Generator(random, Dialect.GLSL, true).program(10);
            check(seed, tree, batch, Dialect.GLSL, new JitTarget(Jit.AUTO, seed % 2 == 0 ? 128 : 0));
        }
    }

    private static void check(long seed, Tree tree, Batch batch, Dialect dialect, JitTarget fused) {
        Campaign.check(seed, tree, batch, List.of(KERNELS, fused), program -> {
            String source = GlslWriter.shader(program, batch);
            int[] words = dialect == Dialect.PORTABLE_GLSL ? optimised(source) : Sources.glsl(FILE, source);
            SpirvModule module = SpirvModule.parse(words);
            Analysis analysis = Analysis.of(module, module.entryPoint(Stage.COMPUTE, "main"));
            Shader.Options options = new Shader.Options(batch.subgroupSize());
            return target -> {
                Shader shader = Shader.compile(analysis, Specialization.NONE, BINDINGS, options, target);
                // Only the first program is sure to reach all of its code; a shrunken one is not.
                boolean warms = target.jit() == Jit.AUTO && program == tree;
                return run(program, batch, shader, warms);
            };
        });
    }

    private static int[] optimised(String source) {
        try {
            return Sources.optimised(FILE, source);
        } catch (IllegalArgumentException e) {
            // spirv-opt now and then drops a capability that is still needed, and then rejects its own output.
            return Sources.glsl(FILE, source);
        }
    }

    private static Outcome run(Tree tree, Batch batch, Shader shader, boolean warms) {
        try (Buffers buffers = new Buffers(batch)) {
            int count = tree.main().interfaces().size();
            MemorySegment results = buffers.allocate(8L * count * batch.lanes());
            RegisterFile registers = Campaign.dirtyFrame(batch.lanes());
            MemorySegment arrays = buffers.allocate(shader.privateBytes());
            registers.set(Ports.RESOURCES, resources(batch, buffers, results));
            registers.set(Ports.PRIVATE_MEMORY, arrays.address());
            registers.set(
                    Ports.SHARED_MEMORY,
                    buffers.allocate(shader.sharedBytes() * batch.groups()).address());
            registers.set(Ports.TABLES, shader.tables());
            while (warms && !shader.routine().isFused()) {
                assertFalse(Thread.interrupted(), "some of the code was never fused");
                for (int i = 0; i < 100; i++) {
                    dispatch(shader, registers, batch, arrays);
                }
                // Leaves the processor to C2.
                LockSupport.parkNanos(10_000_000);
            }
            List.of(buffers.of(Region.OWN), buffers.of(Region.COMMON), results)
                    .forEach(written -> written.fill((byte) 0));
            dispatch(shader, registers, batch, arrays);
            Reference.reachabilityFence(shader);
            long[][] variables = new long[count][batch.lanes()];
            for (int i = 0; i < count; i++) {
                for (int lane = 0; lane < batch.lanes(); lane++) {
                    variables[i][lane] = results.getAtIndex(ValueLayout.JAVA_LONG, batch.globalIndex(lane) * count + i);
                }
            }
            return buffers.outcome(variables);
        }
    }

    private static long resources(Batch batch, Buffers buffers, MemorySegment results) {
        List<MemorySegment> bound =
                List.of(buffers.of(Region.TABLE), buffers.of(Region.COMMON), buffers.of(Region.OWN), results);
        MemorySegment set = buffers.allocate(bound.size() * DescriptorRecord.BYTES);
        for (int i = 0; i < bound.size(); i++) {
            long range = buffers.allocate(Range.BYTES).address();
            Range.write(range, bound.get(i).address(), bound.get(i).byteSize());
            long descriptor = set.address() + i * DescriptorRecord.BYTES;
            Native.putLong(descriptor + DescriptorRecord.BUFFER, range);
            Native.putInt(descriptor + DescriptorRecord.BUFFER_RANGE, -1);
        }
        long resources = buffers.allocate(BindingBlock.BYTES).address();
        Native.write(batch.uniforms(), 0, resources + BindingBlock.PUSH_CONSTANTS, batch.uniforms().length);
        Range.write(resources + BindingBlock.SETS, set.address(), set.byteSize());
        return resources;
    }

    private static void dispatch(Shader shader, RegisterFile registers, Batch batch, MemorySegment arrays) {
        int together = shader.properties().has(ShaderProperty.SPINS) ? 1 : shader.maxLanes() / batch.stride();
        for (int first = 0; first < batch.groups(); first += together) {
            int[] mask = new int[Math.min(together, batch.groups() - first) * batch.stride()];
            for (int lane = 0; lane < mask.length; lane++) {
                int slot = lane / batch.stride();
                int local = lane % batch.stride();
                mask[lane] = batch.present()[lane] ? -1 : 0;
                registers.ints(Ports.WORKGROUP_SLOT)[lane] = slot;
                registers.ints(Ports.LOCAL_INDEX)[lane] = local;
                for (int axis = 0; axis < 3; axis++) {
                    registers.ints(Ports.WORKGROUP_ID.get(axis))[lane] = axis == 0 ? first + slot : 0;
                    registers.ints(Ports.LOCAL_ID.get(axis))[lane] = axis == 0 ? local : 0;
                }
            }
            registers.activate(mask.length, mask, 0);
            arrays.fill((byte) 0);
            shader.routine().run(registers);
        }
    }
}
