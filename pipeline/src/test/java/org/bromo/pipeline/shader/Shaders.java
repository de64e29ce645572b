package org.bromo.pipeline.shader;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;

/** Compiles a module's first entry point, and runs one workgroup of it on a buffer of words. */
public final class Shaders {
    /** A layout with eight descriptors for each of the bindings 0 to 3 of set 0. */
    public static final Bindings BINDINGS = new Bindings(IntStream.range(0, 4)
            .mapToObj(i -> new Bindings.Binding(0, i, 8 * i * DescriptorRecord.BYTES, 8, -1))
            .toList());

    /** The device address of the buffer's first word. */
    public static final long ADDRESS = 1L << 32;

    private static final int FENCE = 0x5afe5afe;
    private static final int FENCE_WORDS = 16;

    private Shaders() {}

    /** Returns the IR of a shader, which is not yet optimised. */
    public static LoweredShader lower(Analysis analysis) {
        Shader.Options options = new Shader.Options(8);
        return EntryPointLowering.lower(
                new CompileRequest(analysis, Specialization.NONE, BINDINGS, options, JitTarget.current()), Set.of());
    }

    public static Analysis analyse(int[] words) {
        SpirvModule module = SpirvModule.parse(words);
        return Analysis.of(module, module.entryPoints().getFirst());
    }

    public static Shader compile(int[] words) {
        return compile(words, Specialization.NONE, 8);
    }

    public static Shader compile(int[] words, Specialization specialization, int subgroupSize) {
        JitTarget target = new JitTarget(Settings.Jit.KERNELS, 128);
        return Shader.compile(analyse(words), specialization, BINDINGS, new Shader.Options(subgroupSize), target);
    }

    /** Counts how often an operation stands in the optimised IR. */
    public static long count(Shader shader, Op op) {
        return shader.routine().program().instructions().stream()
                .filter(value -> value.op == op)
                .count();
    }

    /** Returns GLSL for four invocations, each with its index in {@code id}. Binding 0 is {@code uint words[]}. */
    public static String compute(String declarations, String body) {
        return "#version 460\n" + declarations + "\nlayout(local_size_x = 4) in;"
                + " layout(binding = 0) buffer Words { uint words[]; };\n"
                + "void main() { uint id = gl_LocalInvocationIndex;\n" + body + "}\n";
    }

    public static int[] run(int[] module, int... words) {
        return run(compile(module), words);
    }

    /** Returns the words, which are the first descriptor of binding 0. All other descriptors are null. */
    public static int[] run(Shader shader, int... words) {
        try (Arena arena = Arena.ofConfined()) {
            int[] fenced = new int[words.length + 2 * FENCE_WORDS];
            Arrays.fill(fenced, FENCE);
            System.arraycopy(words, 0, fenced, FENCE_WORDS, words.length);
            MemorySegment memory = arena.allocateFrom(ValueLayout.JAVA_INT, fenced);
            RegisterFile registers = workgroup(shader);
            registers.set(Ports.RESOURCES, resources(arena, memory.asSlice(4 * FENCE_WORDS, 4L * words.length)));
            registers.set(
                    Ports.PRIVATE_MEMORY,
                    arena.allocate(shader.privateBytes(), 16).address());
            registers.set(
                    Ports.SHARED_MEMORY,
                    arena.allocate(shader.sharedBytes(), 16).address());
            registers.set(Ports.TABLES, shader.tables());
            shader.routine().run(registers);
            Reference.reachabilityFence(shader);
            int[] after = memory.toArray(ValueLayout.JAVA_INT);
            for (int i = 0; i < FENCE_WORDS; i++) {
                assertEquals(FENCE, after[i], "a word before the buffer");
                assertEquals(FENCE, after[after.length - 1 - i], "a word after the buffer");
            }
            return Arrays.copyOfRange(after, FENCE_WORDS, FENCE_WORDS + words.length);
        }
    }

    private static RegisterFile workgroup(Shader shader) {
        RegisterFile registers = new RegisterFile();
        int size = shader.workgroupSize(0);
        int lanes = Math.ceilDiv(size, shader.subgroupSize()) * shader.subgroupSize();
        registers.activate(
                lanes,
                IntStream.range(0, lanes).map(lane -> lane < size ? -1 : 0).toArray(),
                0);
        Arrays.setAll(registers.ints(Ports.LOCAL_INDEX), lane -> lane);
        Arrays.setAll(registers.ints(Ports.LOCAL_ID.getFirst()), lane -> lane);
        return registers;
    }

    private static long resources(Arena arena, MemorySegment buffer) {
        MemorySegment allocations = arena.allocate(2 * Range.BYTES, 16);
        Range.write(allocations.address() + Range.BYTES, buffer.address(), buffer.byteSize());
        MemorySegment set = arena.allocate(32 * DescriptorRecord.BYTES, 16);
        set.set(ValueLayout.JAVA_LONG, DescriptorRecord.BUFFER, allocations.address() + Range.BYTES);
        set.set(ValueLayout.JAVA_INT, DescriptorRecord.BUFFER_RANGE, -1);
        long resources = arena.allocate(BindingBlock.BYTES, 16).address();
        Range.write(resources + BindingBlock.SETS, set.address(), set.byteSize());
        Range.write(resources + BindingBlock.ALLOCATIONS, allocations.address(), allocations.byteSize());
        return resources;
    }
}
