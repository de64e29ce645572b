package org.bromo.pipeline.shader;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.spirv.Sources;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.junit.jupiter.api.Test;

class ShaderTest {
    private static final String SOURCE = Shaders.compute("layout(constant_id = 1) const uint K = 0;", "words[id] = K;");

    private static Shader of(Map<Integer, Long> constants, int subgroupSize, Bindings.Binding... bindings) {
        return Shader.of(
                SpirvModule.parse(Sources.glsl("a.comp", SOURCE)),
                Stage.COMPUTE,
                "main",
                new Specialization(constants),
                new Bindings(List.of(bindings)),
                new Shader.Options(subgroupSize));
    }

    private static Bindings.Binding binding(int number, int offset) {
        return new Bindings.Binding(0, number, offset, 1, -1);
    }

    private static Shader compute(int size, String declarations, String body) {
        String source = Shaders.compute(declarations, body).replace("local_size_x = 4", "local_size_x = " + size);
        return Shaders.compile(Sources.glsl("a.comp", source));
    }

    @Test
    void stagesThatDifferOnlyInWhatTheCodeIgnoresShareOneShader() {
        assertSame(of(Map.of(1, 5L), 8, binding(0, 0)), of(Map.of(1, 5L, 2, 6L), 8, binding(0, 0), binding(1, 16)));
    }

    @Test
    void aConstantABindingOrTheSubgroupSizeMakesAnotherShader() {
        Shader first = of(Map.of(1, 5L), 8, binding(0, 0));
        assertNotSame(first, of(Map.of(1, 6L), 8, binding(0, 0)));
        assertNotSame(first, of(Map.of(1, 5L), 8, binding(0, 16)));
        assertNotSame(first, of(Map.of(1, 5L), 16, binding(0, 0)));
    }

    @Test
    void aViewIndexThatIsTheDevicesDoesNotFollowTheView() {
        String source =
                "#version 450\n#extension GL_EXT_multiview : require\nvoid main() { gl_Position = vec4(gl_ViewIndex); }";
        SpirvModule module = SpirvModule.parse(Sources.glsl("a.vert", source));
        for (boolean viewIsDevice : new boolean[] {false, true}) {
            Shader.Options options = new Shader.Options(8, viewIsDevice, Checks.NONE);
            Shader shader =
                    Shader.of(module, Stage.VERTEX, "main", Specialization.NONE, new Bindings(List.of()), options);
            assertEquals(!viewIsDevice, shader.routine().inputs().contains(Ports.VIEW_INDEX));
        }
    }

    @Test
    void aBatchHoldsWholePaddedWorkgroupsOnlyWhereTheyCooperate() {
        assertEquals(512, compute(1000, "", "words[id] = 1;").maxLanes());
        assertEquals(1008, compute(1001, "", "barrier();").maxLanes());
        assertEquals(21 * 24, compute(20, "shared uint s;", "s = 1;").maxLanes());
        assertEquals(
                24, compute(20, "", "while (atomicAdd(words[0], 0) == 0) {}").maxLanes());
    }

    @Test
    void aBatchShrinksForLargePrivateArrays() {
        Shader shader = compute(4, "", "uint big[100000]; big[words[id]] = id + 1; words[id] = big[99999];");
        assertEquals(16, shader.maxLanes());
        assertEquals(16 * 400_000, shader.privateBytes());
        assertArrayEquals(new int[] {0, 2, 0, 4}, Shaders.run(shader, 0, 99_999, 5, 99_999));
    }
}
