package org.bromo.pipeline.analysis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;

class DivergenceTest {
    /** A test's own lines are numbered from 1. */
    private static int[] module(String code) {
        return Sources.glsl("a.frag", """
                #version 450
                layout(binding = 0) uniform sampler2D image;
                layout(binding = 1) uniform Count { int n; };
                layout(location = 0) in vec2 uv;
                layout(location = 0) out vec4 colour;
                #line 1
                """ + code);
    }

    /** The lines of the divergent loops. The IR, which finds them on its own, must pay for as many. */
    private static List<Integer> loops(String code) {
        int[] words = module(code);
        List<Integer> lines = Divergence.of(Shaders.analyse(words)).divergentLoops().stream()
                .map(header -> header.merge.line().line())
                .sorted()
                .toList();
        assertEquals(lines.size(), masked(Shaders.compile(words).routine().program().body));
        return lines;
    }

    private static int masked(List<Node> region) {
        int count = 0;
        for (Node node : region) {
            if (node instanceof Loop loop) {
                count += masked(loop.body) + (loop.condition.current().varying ? 1 : 0);
            } else if (node instanceof Guard guard) {
                count += masked(guard.body);
            }
        }
        return count;
    }

    @Test
    void aUniformCountDoesNotDivergeEvenInsideAVaryingBranchOrAroundAContinue() {
        assertEquals(List.of(), loops("""
                void main() {
                    if (uv.x > 0) for (int i = 0; i < n; i++) colour += uv.y;
                    for (int i = 0; i < n; i++) { if (colour.x > i) continue; colour *= 2; }
                }
                """));
    }

    @Test
    void aVaryingBoundBreakReturnOrDiscardDiverges() {
        assertEquals(List.of(2, 3, 4, 5), loops("""
                void main() {
                    for (int i = 0; i < uv.x; i++) colour += 1;
                    for (int i = 0; i < n; i++) { if (colour.x > 9) break; colour *= 2; }
                    for (int i = 0; i < n; i++) { if (colour.y > 9) discard; colour *= 2; }
                    for (int i = 0; i < n; i++) { if (colour.z > 9) return; colour *= 2; }
                }
                """));
    }

    @Test
    void aUniformBreakAfterAVaryingContinueDiverges() {
        assertEquals(List.of(2), loops("""
                void main() {
                    for (int i = 0; i < 9; i++) { if (uv.x > i) continue; if (i > n) break; colour += 1; }
                }
                """));
    }

    @Test
    void aCountThatLeftADivergentLoopOrBranchVaries() {
        assertEquals(List.of(3, 4, 6), loops("""
                void main() {
                    int steps = 0, other = 1;
                    while (steps < uv.x) steps++;
                    for (int i = 0; i < steps; i++) colour += 1;
                    if (uv.y > 0) other = 2;
                    for (int i = 0; i < other; i++) colour *= 3;
                }
                """));
    }

    @Test
    void variationPassesThroughParametersResultsAndGlobals() {
        assertEquals(List.of(2, 7, 8), loops("""
                int global = 1;
                void repeat(int count) { for (int i = 0; i < count; i++) colour += 1; }
                int pick() { if (uv.x > 0) return 2; return 3; }
                void bump() { global++; }
                void main() {
                    repeat(int(uv.x)); if (uv.y > 0) bump();
                    for (int i = 0; i < pick(); i++) colour *= 2;
                    for (int i = 0; i < global; i++) colour *= 3;
                }
                """));
    }

    @Test
    void gradientsAreFoundInsideDivergentLoopsThroughCalls() {
        Analysis analysis = Shaders.analyse(module("""
                vec4 tap(vec2 at) { return texture(image, at); }
                vec4 relay(vec2 at) { return tap(at); }
                vec4 flat_tap(vec2 at) { return textureLod(image, at, 0); }
                void main() {
                    for (int i = 0; i < n; i++) colour.xy += dFdx(uv * i);
                    for (int i = 0; i < uv.x; i++)
                        for (int j = 0; j < n; j++) colour += relay(uv * j) + flat_tap(uv);
                }
                """));
        Divergence divergence = Divergence.of(analysis);
        assertEquals(
                List.of("tap(vf2;", "relay(vf2;", "main"),
                divergence.gradientFunctions().stream()
                        .map(each -> analysis.module().name(each.id()))
                        .toList());
        assertEquals(
                List.of("a.frag:1 in a.frag:6"),
                divergence.hazards().stream()
                        .map(each -> each.gradient().place() + " in "
                                + each.loop().merge.place())
                        .toList());
    }

    @Test
    void aLaneThatHasLeftGivesZeroToAGradientUnlessTheOperandFollowsFromInputs() {
        Shader shader = Shaders.compile(module("""
                void main() {
                    float carried = 5;
                    for (int i = 0; i < uv.x; i++) { carried += uv.y; colour.xy = vec2(dFdx(carried), dFdx(2 * uv.y)); }
                }
                """));
        RegisterFile registers = new RegisterFile();
        registers.activate(4);
        System.arraycopy(
                new float[] {1, 2, 1, 2}, 0, registers.floats(Ports.interpolated(VertexRecord.word(0, 0))), 0, 4);
        System.arraycopy(
                new float[] {1, 4, 1, 4}, 0, registers.floats(Ports.interpolated(VertexRecord.word(0, 1))), 0, 4);
        shader.routine().run(registers);
        assertArrayEquals(new float[] {9 - 6, 13 - 0}, Arrays.copyOf(registers.floats(Ports.color(0, 0, Type.F32)), 2));
        assertArrayEquals(new float[] {6, 6}, Arrays.copyOf(registers.floats(Ports.color(0, 1, Type.F32)), 2));
    }
}
