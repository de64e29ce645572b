package org.bromo.pipeline.lower;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Assembly;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
    private static int[] run(String declarations, String body, int... words) {
        return Shaders.run(Sources.glsl("a.comp", Shaders.compute(declarations, body)), words);
    }

    @Test
    void anIndexThatWouldWrapAroundStaysOutOfItsBuffer() {
        assertArrayEquals(
                new int[] {0, 0, 0, 0, 7},
                run(
                        "",
                        "uint far = words[id]; words[id] = words[far]; words[far] = 9;",
                        5,
                        0x40000000,
                        0x40000004,
                        -1,
                        7));
    }

    @Test
    void severalLargeIndicesDoNotAddUpToASmallOne() {
        String block = "layout(binding = 0) buffer Deep { uint deep[2][2][2][2][2]; };";
        int[] words = IntStream.range(0, 32).map(i -> i == 0 ? -1 : 1).toArray();
        assertEquals(
                0, run(block, "uint i = deep[0][0][0][0][0]; deep[0][0][0][0][1] = deep[i][i][i][i][1];", words)[1]);
    }

    private static Shader sorter(String count) {
        return Shaders.compile(Sources.glsl("a.comp", Shaders.compute("", """
                uint v[9];
                for (int i = 0; i < COUNT; i++) v[i] = words[(i * 4 + id) % 9];
                for (int i = 1; i < COUNT; i++)
                    for (int j = 0; j < COUNT - i; j++)
                        if (v[j] > v[j + 1]) { uint t = v[j]; v[j] = v[j + 1]; v[j + 1] = t; }
                barrier();
                words[id] = v[2 * id + 1];
                """.replace("COUNT", count))));
    }

    @Test
    void aSmallArrayIsInRegistersIfItsLoopsAreUnrolledAndElseInMemory() {
        Shader unrolled = sorter("9");
        Shader looping = sorter("int(words[9])");
        assertEquals(0, unrolled.privateBytes());
        assertNotEquals(0, looping.privateBytes());
        for (Shader shader : List.of(unrolled, looping)) {
            assertArrayEquals(
                    new int[] {20, 40, 60, 80},
                    Arrays.copyOf(Shaders.run(shader, 50, 90, 10, 70, 30, 80, 20, 60, 40, 9), 4));
        }
    }

    @Test
    void aStrayIndexStaysInsideItsPrivateOrSharedArray() {
        for (String size : List.of("3", "100")) {
            for (String storage : List.of("", "shared ")) {
                String arrays = storage + "uint before[" + size + "], middle[" + size + "], after[" + size + "];";
                assertArrayEquals(new int[] {3, 3, 3, 3}, run(arrays, """
                        uint stray = words[id];
                        for (int i = 0; i < before.length(); i++) { before[i] = 1; after[i] = 2; }
                        middle[stray] = 64;
                        barrier();
                        words[id] = before[before.length() - 1 - id % 2] + after[id % 2] + middle[stray] - 64;
                        """, -1, 100, 0x40000000, 101));
            }
        }
    }

    @Test
    void eachInvocationHasItsOwnArraysOfAnyType() {
        assertArrayEquals(
                new int[] {0, 111, 222, 333}, run("struct S { bool b; double d; uint u; };", """
                S all[20];
                all[words[id]] = S(id > 0, 10.0lf * id, id);
                S copy[20] = all;
                S s = copy[words[id]];
                words[id] = (s.b ? 100 * id : 0) + uint(s.d) + s.u;
                """, 7, 7, 19, 7));
    }

    @Test
    void aLargeArrayIsClearedInALoop() {
        Shader shader = Shaders.compile(Assembly.body("""
                %cell = OpAccessChain %to_cell %array %x
                OpStore %cell %u10
                OpStore %array %zeros
                %cleared = OpLoad %uint %cell
                %result = OpIAdd %uint %cleared %u1
                """).declarations("""
                %length = OpConstant %uint 200000
                %large = OpTypeArray %uint %length
                %zeros = OpConstantNull %large
                %to_large = OpTypePointer Private %large
                %to_cell = OpTypePointer Private %uint
                %array = OpVariable %to_large Private
                """).words());
        assertEquals(3, Shaders.count(shader, Op.STORE));
        assertArrayEquals(new int[] {1, 1, 1}, Shaders.run(shader, 0, 777, 199_999));
    }

    @Test
    void aConstantArrayIsATableThatNoInvocationCopies() {
        Shader shader = Shaders.compile(Sources.glsl(
                "a.comp",
                Shaders.compute(
                        "const dvec2 T[9] = dvec2[](dvec2(0), dvec2(1), dvec2(2), dvec2(3), dvec2(4), dvec2(5), dvec2(6), dvec2(7), dvec2(8, 80));",
                        "words[id] = uint(T[words[id]].y);")));
        assertEquals(0, shader.privateBytes());
        assertArrayEquals(new int[] {3, 80, 0, 80}, Shaders.run(shader, 3, 8, 0, 1000));
    }

    @Test
    void rowMajorAndColumnMajorMatricesLieAsTheirDecorationsSay() {
        String block = "layout(binding = 0, std430) buffer M { layout(row_major) mat2x3 rows; mat2x3 columns; };";
        float[] given = {1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
        int[] after = run(
                block,
                "if (id < 2) columns[id] = rows[id];",
                IntStream.range(0, 16).map(i -> Float.floatToIntBits(given[i])).toArray());
        assertEquals(
                List.of(1f, 3f, 5f, 0f, 2f, 4f, 6f, 0f),
                Arrays.stream(after, 8, 16).mapToObj(Float::intBitsToFloat).toList());
    }

    @Test
    void narrowStoresTouchOnlyTheirOwnBytes() {
        String block = """
                #extension GL_EXT_shader_explicit_arithmetic_types : require
                #extension GL_EXT_scalar_block_layout : require
                layout(binding = 0, scalar) buffer N { i8vec3 bytes; uint8_t kept; float16_t h; int16_t s; };
                """;
        assertArrayEquals(
                new int[] {0x11fefdfc, 0xfffc3e00},
                run(block, "if (id == 0) { s = bytes.x - int8_t(1); h = 1.5hf; bytes -= int8_t(1); }", 0x11fffefd, 0));
    }

    @Test
    void aRuntimeArrayCountsTheWholeElementsInItsRange() {
        String block = "layout(binding = 0) buffer L { uint count; uvec2 pairs[]; };";
        assertEquals(2, run(block, "count = pairs.length();", new int[7])[0]);
        assertEquals(0, run(block, "count = pairs.length();", 9)[0]);
    }

    @Test
    void eachInvocationMayChooseItsDescriptorAndAMissingOneIsNull() {
        String blocks =
                "#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) buffer A { uint a[]; } all[];";
        assertArrayEquals(
                new int[] {42, 0, 0, 0, 42},
                run(blocks, "words[id] = all[nonuniformEXT(words[id])].a[4];", 0, 1, 8, 0x10000000, 42));
    }

    @Test
    void aDeviceAddressPastItsAllocationReadsZero() {
        int[] words = Sources.glsl("a.comp", Shaders.compute(REFERENCES, """
                Word last = Word(%dul + 20);
                uint index = words[id];
                words[id] = id < 2 ? (last - index).value : Row(last).values[index];
                """.formatted(Shaders.ADDRESS)), 5);
        assertArrayEquals(new int[] {60, 50, 0, 0, 50, 60}, Shaders.run(words, 0, 1, 1, 0x40000000, 50, 60));
    }

    private static final String REFERENCES = """
            #extension GL_EXT_buffer_reference2 : require
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
            layout(buffer_reference, buffer_reference_align = 4) buffer Row { uint values[]; };
            layout(buffer_reference, buffer_reference_align = 16) buffer Rows { uvec4 rows[]; };
            """;

    /** Words 0 and 1 hold an address that lies so many rows of 16 bytes from the buffer, and word 2 holds the way back. */
    @ParameterizedTest
    @ValueSource(
            ints = {-1, 3, 1 << 26, -(1 << 26), -1 - (1 << 26), 1 << 27, 3 << 26, 1 << 28, -(1 << 28), 0x7000_0000})
    void onlyTheFinalDeviceAddressCounts(int rows) {
        int[] module = Sources.glsl("a.comp", Shaders.compute(REFERENCES, """
                Rows far = Rows(pack64(uvec2(words[0], words[1])));
                int back = int(words[2]);
                uvec4 row = far.rows[back + 1 + int(id & 1)];
                int constant = %d;
                uint fixedIndex = far.rows[constant].y;
                far.rows[back + 3][id] = row[id] + fixedIndex;
                atomicAdd(far.rows[back + int(id >> 2)].w, 1);
                """.formatted(1 - rows)), 5);
        long far = Shaders.ADDRESS + 16L * rows;
        int[] words = {(int) far, (int) (far >> 32), -rows, 0, 1, 100, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0};
        int[] after = Shaders.run(module, words);
        assertEquals(4, after[3]);
        assertArrayEquals(new int[] {101, 106, 103, 108}, Arrays.copyOfRange(after, 12, 16));
    }

    /** Each lane starts at its own distance, and the last does not come back. */
    @Test
    void lanesReturnFromTheirOwnDistances() {
        int[] module = Sources.glsl("a.comp", Shaders.compute(REFERENCES, """
                int away = int(words[id]);
                Row far = Row(%dul + 4 * int64_t(away));
                int home = id < 3 ? 4 - away : 4;
                Row end = Row(%1$dul + 24);
                int16_t back = int16_t(-1) - int16_t(id & 1);
                words[id] = far.values[home] + end.values[back];
                """.formatted(Shaders.ADDRESS)), 5);
        assertArrayEquals(
                new int[] {57, 100, 57, 50, 50, 7}, Shaders.run(module, -1, 1 << 30, -(1 << 30), 1 << 30, 50, 7));
    }

    @Test
    void variablePointersAreChosenMovedAndCompared() {
        Assembly assembly = Assembly.body("""
                %start = OpAccessChain %to_word %buffer %u0 %u10
                %odd = OpINotEqual %bool %x %u0
                %chosen = OpSelect %to_word %odd %start %own
                %back = OpSNegate %uint %x
                %moved = OpPtrAccessChain %to_word %chosen %back
                %loaded = OpLoad %uint %moved
                %distance = OpPtrDiff %uint %start %moved
                %result = OpIAdd %uint %loaded %distance
                """).annotations("OpDecorate %to_word ArrayStride 4");
        assertArrayEquals(
                new int[] {10, 901, 802, 6, 0, 0, 0, 0, 800, 900, 0},
                Shaders.run(assembly.words(5), 0, 1, 2, 6, 0, 0, 0, 0, 800, 900, 0));
    }

    @Test
    void blocksInSharedMemoryAlias() {
        int[] words = Sources.glsl(
                "a.comp", Shaders.compute("""
                #extension GL_EXT_shared_memory_block : require
                shared A { uint a[4]; };
                shared B { uvec2 b[2]; };
                """, "a[id] = id + 5; barrier(); words[id] = b[1 - id / 2][id % 2];"), 5);
        assertArrayEquals(new int[] {7, 8, 5, 6}, Shaders.run(words, 0, 0, 0, 0));
    }

    @Test
    void wideAndFloatAtomicsWorkInBuffersAndSharedMemory() {
        assertArrayEquals(new int[] {-4, 3, Float.floatToIntBits(6), 4}, run("""
                #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
                #extension GL_EXT_shader_atomic_int64 : require
                #extension GL_EXT_shader_atomic_float : require
                layout(binding = 0) buffer W { uint64_t wide; float real; uint count; };
                shared uint odd; shared int64_t lowest;
                """, """
                atomicAdd(wide, 0xfffffffful); atomicAdd(real, float(id)); atomicAdd(odd, 1); atomicMin(lowest, -int64_t(id));
                barrier();
                count = odd + uint(lowest + 3);
                """, 0, 0, 0, 0));
    }
}
