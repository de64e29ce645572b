package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.*;
import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.bromo.tools.client.DescriptorInfo;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.Features;
import org.bromo.tools.client.HostBuffer;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.RayPipeline;
import org.bromo.tools.client.RayPipeline.Table;
import org.bromo.tools.client.ShaderStage;
import org.bromo.tools.shaderc.Language;
import org.bromo.tools.shaderc.ShaderCompiler;
import org.bromo.tools.shaderc.ShaderText;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.lwjgl.vulkan.KHRRayTracingMaintenance1;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkTraceRaysIndirectCommand2KHR;

/** Faulty ray tracing programs run to their end in silence, and the sanitizer names each fault. */
class RayPipelineTest {
    private static final Host PLAIN = new Host();
    private static final Host CHECKED = new Host("BROMO_CHECK", "1");
    private static final long WILD = 0xbad00000000L;

    /** Takes the bodies of the ray generation, the miss and the callable shader, a depth, and the two launches' results. */
    private static final String SCRIPT = """
            #!amber
            VIRTUAL_FILE common
            #extension GL_EXT_ray_tracing : require
            layout(binding = 0) uniform accelerationStructureEXT scene;
            #define TRACE(miss, z) traceRayEXT(scene, 0, 0xff, 0, 0, miss, vec3(0), 0, vec3(0, 0, z), 9, 0)
            END
            SHADER ray_generation launch GLSL
            #version 460
            #include "common"
            layout(binding = 1) buffer Result { uint result[]; };
            layout(location = 0) rayPayloadEXT uint payload;
            layout(location = 1) callableDataEXT uint data;
            void main() {
            uint id = gl_LaunchIDEXT.x;
            payload = data = 0;
            %s
            result[id] = payload + data;
            }
            END
            SHADER miss missed GLSL
            #version 460
            #include "common"
            layout(location = 0) rayPayloadInEXT uint payload;
            void main() {
            payload++;
            %s
            }
            END
            SHADER miss wide GLSL
            #version 460
            #include "common"
            layout(location = 0) rayPayloadInEXT uint payload[12];
            void main() { for (int i = 0; i < 12; i++) payload[i] += 7; }
            END
            SHADER callable called GLSL
            #version 460
            #include "common"
            layout(location = 1) callableDataInEXT uint data;
            void main() {
            data++;
            %s
            }
            END
            ACCELERATION_STRUCTURE BOTTOM_LEVEL wall
              GEOMETRY TRIANGLES
                FLAGS OPAQUE
                -1 -1 1  3 -1 1  -1 3 1
              END
            END
            ACCELERATION_STRUCTURE TOP_LEVEL scene
              BLAS_INSTANCE USE wall
            END
            BUFFER result DATA_TYPE uint32 SIZE 2 FILL 99
            PIPELINE raytracing job
              MAX_RAY_RECURSION_DEPTH %s
              BIND ACCELERATION_STRUCTURE scene DESCRIPTOR_SET 0 BINDING 0
              BIND BUFFER result AS storage DESCRIPTOR_SET 0 BINDING 1
              SHADER_GROUP launch launch
              SHADER_GROUP missed missed
              SHADER_GROUP wide wide
              SHADER_GROUP called called
              SHADER_BINDING_TABLE launches
                launch
              END
              SHADER_BINDING_TABLE misses
                missed wide called
              END
              SHADER_BINDING_TABLE callables
                called
              END
            END
            RUN job RAYGEN launches MISS misses CALL callables 2 1 1
            EXPECT result IDX 0 EQ %s
            """;

    @TempDir
    Path folder;

    @AfterAll
    static void endHosts() throws IOException {
        PLAIN.close();
        CHECKED.close();
    }

    /** A line that ends in "//!" is the one that the finding must name. */
    static Stream<Arguments> faults() {
        return Stream.of(
                fault(
                        "record 300 of the miss table lies outside its 96 bytes, at a stride of 32; launch (1, 0, 0) of trace 1",
                        "TRACE(300 * id, -1); //!",
                        "",
                        "",
                        1,
                        "1 0"),
                fault(
                        "record 4294967295 of the callable table lies outside",
                        "executeCallableEXT(-id, 1); //!",
                        "",
                        "",
                        1,
                        "1 0"),
                fault(
                        "record 0 of the hit table is needed, but the command has no such table",
                        "TRACE(0, 1); //!",
                        "",
                        "",
                        1,
                        "0 0"),
                fault(
                        "leads to the callable stage, where the miss stage must run",
                        "TRACE(2 * id, -1); //!",
                        "",
                        "",
                        1,
                        "1 0"),
                fault("takes a payload of 48 bytes, and the one passed has 4", "TRACE(1, -1); //!", "", "", 1, "7 7"),
                fault("infinite or NaN", "TRACE(0, uintBitsToFloat(0x7fc00000 + id)); //!", "", "", 1, "1 1"),
                fault(
                        "flags that exclude each other",
                        "traceRayEXT(scene, 0x300, 0xff, 0, 0, 0, vec3(0), 0, vec3(0, 0, 1), 9, 0); //!",
                        "",
                        "",
                        1,
                        "1 1"),
                fault(
                        "recursion depth 2, where maxPipelineRayRecursionDepth is 1",
                        "TRACE(0, -1);",
                        "if (payload < 3) TRACE(0, -1); //!",
                        "",
                        1,
                        "3 3"),
                fault(
                        "passes the recursion depth of 31",
                        "TRACE(0, -1);",
                        "if (gl_LaunchIDEXT.x == 1) { TRACE(0, -1); TRACE(0, -1); } //!",
                        "",
                        31,
                        "1 31"),
                fault(
                        "overflow the stack of 128 levels",
                        "executeCallableEXT(0, 1);",
                        "",
                        "executeCallableEXT(0, 1); executeCallableEXT(0, 1); //!",
                        1,
                        "126 126"));
    }

    private static Arguments fault(String finding, Object... parts) {
        return Arguments.of(finding, SCRIPT.formatted(parts));
    }

    private Host.Outcome render(Host host, String script) throws IOException {
        return host.run("render", Files.writeString(folder.resolve("case.amber"), script));
    }

    private static List<String> findings(Host.Outcome outcome) {
        assertEquals(0, outcome.status(), outcome.output());
        return outcome.output()
                .lines()
                .filter(line -> line.startsWith("bromo: "))
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aFaultyCallIsHarmlessAndIsNamedAtItsLine(String finding, String script) throws IOException {
        assertEquals(List.of(), findings(render(PLAIN, script)));
        List<String> found = findings(render(CHECKED, script));
        long line = script.substring(0, script.indexOf("//!")).lines().count();
        assertEquals(1, found.size(), found.toString());
        assertTrue(
                found.getFirst().contains("case.amber:" + line + ": ")
                        && found.getFirst().contains(finding),
                found.getFirst());
    }

    /** The calls branch to a legal depth, and no shader has a loop. */
    @Test
    void theTimeLimitEndsARecursionThatWouldTakeForEver() throws IOException {
        String branching = "if (payload < 31) { TRACE(0, -1); TRACE(0, -1); TRACE(0, -1); } payload--;";
        try (Host limited = new Host("BROMO_TIMEOUT", "0.2")) {
            Host.Outcome outcome = render(limited, SCRIPT.formatted("TRACE(0, -1);", branching, "", 31, "0 0"));
            assertEquals(4, outcome.status(), outcome.output());
            assertTrue(outcome.output().contains("BROMO_TIMEOUT=0.2, in shader miss_main"), outcome.output());
        }
    }

    @Test
    void pipelinesCanBeHidden() throws IOException {
        try (Host hiding = new Host("BROMO_HIDE", "VK_KHR_ray_tracing_pipeline")) {
            Host.Outcome outcome = render(hiding, SCRIPT.formatted("", "", "", 1, "0 0"));
            assertEquals(3, outcome.status(), outcome.output());
        }
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            -1 -1 1  3 -1 1  -1 3 1 | the geometry has 8 coordinates, but each triangle takes 9 | -1 -1 1  3 -1 1  -1 3
            USE wall                | no bottom-level structure named 'floor'                   | USE floor
            missed wide called      | a shader group named 'narrow'                             | missed narrow
            GROUP wide wide         | a group has one shader                                    | GROUP wide wide called
            RAYGEN launches         | RUN needs a RAYGEN table                                  | HIT launches
            MISS misses             | no shader binding table named 'absent'                    | MISS absent
            MAX_RAY_RECURSION_DEPTH | 'job' is a library                                        | FLAGS LIBRARY #
            """)
    void aMalformedScriptIsBadInput(String part, String cause, String replacement) throws IOException {
        String script = SCRIPT.formatted("", "", "", 1, "0 0").replace(part, replacement);
        render(PLAIN, script).assertOneLine(2, "case.amber:", cause);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "garbageHandles | record 0 of the callable table holds no handle of the bound pipeline",
                "aWildTable | address 0xbad00000000 lies in no live allocation; launch (0, 0, 0)",
                "aHugeStride | record 1 of the callable table lies outside its 64 bytes",
                "aWildGenerationRecord | the ray generation record: record 0 of the ray generation table",
                "wildIndirectParameters | the indirect parameters: the 104 bytes at address 0xbad00000000",
                "aVastSize | where maxRayDispatchInvocationCount is 1073741824"
            })
    void garbageInACommandIsHarmlessAndIsNamed(String scenario, String finding) throws IOException {
        PLAIN.scenario(RayPipelineTest.class, scenario).assertSilentSuccess();
        CHECKED.scenario(RayPipelineTest.class, scenario).assertOneLine(0, "out-of-bounds: ", finding);
    }

    @Test
    void eachLaneReadsTheRecordThatChoseItsShader() throws IOException {
        CHECKED.scenario(RayPipelineTest.class, "recordData").assertSilentSuccess();
    }

    @Test
    void thePaddingOfIndirectParametersNeedNotBeWritten() throws IOException {
        CHECKED.scenario(RayPipelineTest.class, "parametersWithoutPadding").assertSilentSuccess();
    }

    /** A pipeline in which launch n stores what callable record n gives it. The results are -1 at first. */
    private static final class Rig implements AutoCloseable {
        private static final int STRIDE = 48;

        final LogicalDevice device;
        final HostBuffer results;
        final DescriptorSets bindings;
        final RayPipeline pipeline;
        final Table generation;

        /** Two sound records, whose data are 10 and 20. */
        final HostBuffer records;

        Rig(LogicalDevice plain) {
            Features features = new Features(plain.driver());
            features.require("BufferDeviceAddressFeatures.bufferDeviceAddress");
            features.requireExtension("VK_KHR_ray_tracing_maintenance1");
            var properties = features.rayTracing();
            device = new LogicalDevice(features);
            results = HostBuffer.create(device, 8, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
            results.bytes().putLong(0, -1);
            List<DescriptorInfo> range = List.of(new DescriptorInfo.Range(results.handle(), 0, 8, 0));
            bindings = new DescriptorSets(
                    device, List.of(new DescriptorSets.Binding(0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, range)), 0);
            List<ShaderStage> stages =
                    List.of(stage(SourceStage.RAY_GENERATION, """
                    layout(binding = 0) buffer Results { uint results[]; };
                    layout(location = 0) callableDataEXT uint data;
                    void main() { data = 0; executeCallableEXT(gl_LaunchIDEXT.x, 0); results[gl_LaunchIDEXT.x] = data; }
                    """), stage(SourceStage.CALLABLE, """
                    layout(shaderRecordEXT) buffer Record { uint own; };
                    layout(location = 0) callableDataInEXT uint data;
                    void main() { data = own; }
                    """));
            pipeline = new RayPipeline(
                    device,
                    properties,
                    stages,
                    List.of(List.of(0), List.of(1)),
                    List.of(),
                    bindings,
                    new RayPipeline.Options(0, 1, 0, 0));
            generation = pipeline.table(List.of(0));
            records = HostBuffer.withAddress(device, 2 * STRIDE, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
            for (int i = 0; i < 2; i++) {
                ByteBuffer record =
                        records.bytes().putInt(i * STRIDE + 32, 10 * (i + 1)).slice(i * STRIDE, 32);
                vkGetRayTracingShaderGroupHandlesKHR(device.handle(), pipeline.handle(), 1, 1, record);
            }
        }

        private ShaderStage stage(SourceStage stage, String glsl) {
            ShaderText text = new ShaderText(
                    Language.GLSL, "#version 460\n#extension GL_EXT_ray_tracing : require\n" + glsl, "test");
            return ShaderStage.plain(
                    device, stage, ShaderCompiler.compile(text, stage, "main", TargetEnvironment.named("spv1.4")));
        }

        Table sound() {
            return new Table(records.deviceAddress(device), STRIDE, 2 * STRIDE);
        }

        void expect(int first, int second, Table launches, Table callables, int height) {
            List<Table> tables = List.of(launches, Table.NONE, Table.NONE, callables);
            expect(first, second, commands -> RayPipeline.trace(commands, tables, 2, height, 1));
        }

        void expect(int first, int second, Consumer<VkCommandBuffer> trace) {
            device.run(commands -> {
                vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline.handle());
                bindings.bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
                trace.accept(commands);
            });
            assertEquals(
                    List.of(first, second),
                    List.of(results.bytes().getInt(0), results.bytes().getInt(4)));
        }

        @Override
        public void close() {
            device.close();
        }
    }

    static void recordData(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            rig.expect(10, 20, rig.generation, rig.sound(), 1);
        }
    }

    static void parametersWithoutPadding(LogicalDevice device) {
        try (Rig rig = new Rig(device);
                var given = VkTraceRaysIndirectCommand2KHR.calloc()) {
            long launches = rig.generation.deviceAddress();
            Table calls = rig.sound();
            given.set(launches, 32, 0, 0, 0, 0, 0, 0, calls.deviceAddress(), calls.size(), calls.stride(), 2, 1, 1);
            int usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
            HostBuffer parameters = HostBuffer.withAddress(rig.device, 1 << 20, usage);
            rig.device.run(commands -> nvkCmdUpdateBuffer(commands, parameters.handle(), 0, 100, given.address()));
            long address = parameters.deviceAddress(rig.device);
            rig.expect(10, 20, commands -> KHRRayTracingMaintenance1.vkCmdTraceRaysIndirect2KHR(commands, address));
        }
    }

    static void garbageHandles(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            byte[] garbage = new byte[Rig.STRIDE];
            new Random(1).nextBytes(garbage);
            rig.records.bytes().put(0, garbage);
            rig.expect(0, 20, rig.generation, rig.sound(), 1);
        }
    }

    static void aWildTable(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            rig.expect(0, 0, rig.generation, new Table(WILD, 32, 64), 1);
        }
    }

    static void aHugeStride(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            rig.expect(10, 0, rig.generation, new Table(rig.sound().deviceAddress(), -16, 64), 1);
        }
    }

    static void aWildGenerationRecord(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            rig.expect(-1, -1, new Table(WILD, 32, 32), rig.sound(), 1);
        }
    }

    static void wildIndirectParameters(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            rig.expect(-1, -1, commands -> KHRRayTracingMaintenance1.vkCmdTraceRaysIndirect2KHR(commands, WILD));
        }
    }

    static void aVastSize(LogicalDevice device) {
        try (Rig rig = new Rig(device)) {
            rig.expect(-1, -1, rig.generation, rig.sound(), -1);
        }
    }
}
