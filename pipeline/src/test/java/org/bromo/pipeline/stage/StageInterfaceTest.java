package org.bromo.pipeline.stage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.Varying.Mode;
import org.bromo.pipeline.abi.Varying.Place;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;

class StageInterfaceTest {
    private static Shader compile(String file, String source) {
        return Shaders.compile(Sources.glsl(file, "#version 460\n" + source, 6));
    }

    private static List<String> outputs(Shader shader) {
        return shader.routine().outputs().stream().map(Port::name).sorted().toList();
    }

    @Test
    void locationsAndComponentsAreAssignedAsVulkanSays() {
        Shader shader = compile("a.vert", """
                layout(location = 0) out Block { dvec3 wide; mat2 matrix; layout(location = 7, component = 2) float last[2]; };
                void main() { wide.z = 1; matrix[1].y = 2; last[1] = 3; }
                """);
        assertEquals(
                Set.of(word(1, 0), word(1, 1), word(3, 1), word(8, 2)),
                Set.copyOf(shader.routine().outputs()));
    }

    private static Port word(int location, int component) {
        return Ports.vertexOutput(VertexRecord.word(location, component));
    }

    @Test
    void onlyTheDistancesThatAreWrittenCount() {
        assertEquals(
                0, compile("a.vert", "void main() { gl_Position = vec4(0); }").clipDistances());
        Shader shader = compile("a.vert", "void main() { gl_ClipDistance[2] = 1; gl_CullDistance[0] = 1; }");
        assertEquals(List.of(3, 1), List.of(shader.clipDistances(), shader.cullDistances()));
        assertEquals(4, shader.routine().outputs().size());
    }

    @Test
    void onlyTheInputsThatTheCodeNeedsAreInterpolatedEachAsItIsQualified() {
        Shader shader = compile("a.frag", """
                layout(location = 0) centroid in vec4 a;
                layout(location = 1) noperspective sample in float b;
                layout(location = 2) flat in ivec2 c;
                layout(location = 3) in vec4 unread;
                layout(location = 0, index = 1) out float second;
                void main() { vec4 dead = unread * a; second = a.z + b + c.y; }
                """);
        assertEquals(
                List.of(
                        new Varying(VertexRecord.word(0, 2), Mode.PERSPECTIVE, Place.CENTROID),
                        new Varying(VertexRecord.word(1, 0), Mode.LINEAR, Place.SAMPLE),
                        new Varying(VertexRecord.word(2, 1), Mode.FLAT, Place.CENTRE)),
                shader.varyings().stream().sorted((x, y) -> x.word() - y.word()).toList());
        assertEquals(List.of("color8.x"), outputs(shader));
    }

    @Test
    void aDemotedInvocationGoesOnAsAHelperAndATerminatedOneStops() {
        Shader shader = compile("a.frag", """
                #extension GL_EXT_demote_to_helper_invocation : require
                #extension GL_EXT_terminate_invocation : require
                layout(location = 0) flat in int action;
                layout(location = 0) out int seen;
                void main() {
                    seen = 1;
                    if (action == 1) demote;
                    if (action == 2) terminateInvocation;
                    seen = gl_HelperInvocation ? 2 : 3;
                }
                """);
        RegisterFile registers = new RegisterFile();
        registers.activate(4);
        System.arraycopy(new int[] {0, 1, 2, 0}, 0, registers.ints(Ports.flat(VertexRecord.word(0, 0))), 0, 4);
        System.arraycopy(new int[] {1, 1, 1, 0}, 0, registers.ints(Ports.COVERAGE), 0, 4);
        shader.routine().run(registers);
        assertArrayEquals(new int[] {3, 2, 1, 2}, Arrays.copyOf(registers.ints(Ports.color(0, 0, Type.I32)), 4));
        assertArrayEquals(new int[] {-1, 0, 0}, Arrays.copyOf(registers.ints(Ports.SAMPLE_MASK), 3));
    }

    @Test
    void theIrOfAFragmentShaderIsItsArithmeticAndNothingElse() {
        Shader shader = compile("shade.frag", """
                layout(push_constant) uniform Push { float gain; };
                layout(location = 0) in vec2 uv;
                layout(location = 0) out float colour;
                float shade(vec2 p) { return p.x * gain + p.y; }
                void main() {
                    if (uv.x < 0) discard;
                    colour = shade(uv);
                }
                """);
        assertEquals("""
                v0 = lt.bool $varying1.x, 0.0f  ; shade.frag:7
                u1 = load.f32 constant[4] $resources, 256, 0, 0, true  ; shade.frag:5
                v2 = fma.f32 $varying1.x, u1, $varying1.y
                v3 = select.i32 v0, 0, -1
                output $color0.x, v2
                output $sampleMask, v3
                """, shader.routine().program().toString());
    }

    @Test
    void theIrOfAUniformLoopHasNoMask() {
        Shader shader = compile("sum.vert", """
                layout(push_constant) uniform Push { int count; };
                layout(location = 0) out int sum;
                void main() {
                    int total = 0;
                    for (int i = 0; i < count; i++) total += i ^ gl_VertexIndex;
                    sum = total;
                }
                """);
        assertEquals("""
                u0 = load.i32 constant[4] $resources, 256, 0, 0, true  ; sum.vert:6
                do {
                  u1 = phi.i32 0, u6
                  v2 = phi.i32 0, v5
                  u3 = lt.bool u1, u0
                  if u3 {
                    v4 = xor.i32 $vertexIndex, u1
                    v5 = add.i32 v4, v2
                    u6 = add.i32 u1, 1
                  }
                } while u3
                output $vertex1.x, v2
                """, shader.routine().program().toString());
    }
}
