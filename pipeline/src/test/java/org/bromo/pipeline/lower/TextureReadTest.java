package org.bromo.pipeline.lower;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.passes.Programs;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;

class TextureReadTest {
    private static Shader compile(String body) {
        return Shaders.compile(Sources.glsl("a.frag", """
                #version 450
                #extension GL_EXT_samplerless_texture_functions : require
                struct Result { float a; float b; };
                layout(binding = 0) uniform utexture2D tex;
                layout(binding = 1) readonly buffer Results { Result results[16]; int n; };
                layout(binding = 2, r32f) uniform image2D storage;
                layout(location = 0) flat in ivec2 p;
                layout(location = 0) out float colour;
                void main() {
                """ + body + "}"));
    }

    private static int readsInLoops(Shader shader) {
        List<Loop> loops = Programs.nodes(Loop.class, shader.routine().program().body);
        assertEquals(1, loops.size());
        return Programs.all(Op.CALL, loops.getFirst().body).size();
    }

    @Test
    void aResultThatIndexesTwoLoadsCostsOneRead() {
        Shader shader = compile("Result foo = results[texelFetch(tex, p, 0).x % 16]; colour = foo.a + foo.b;");
        assertEquals(1, Shaders.count(shader, Op.CALL));
    }

    @Test
    void equalReadsAreMerged() {
        Shader shader =
                compile("colour = results[texelFetch(tex, p, 0).x % 16].a + results[texelFetch(tex, p, 0).x % 16].b;");
        assertEquals(1, Shaders.count(shader, Op.CALL));
    }

    @Test
    void aReadThatDoesNotChangeLeavesItsLoop() {
        Shader shader = compile("for (int i = 0; i < n; i++) colour = colour * i + texelFetch(tex, p, 0).x;");
        assertEquals(1, Shaders.count(shader, Op.CALL));
        assertEquals(0, readsInLoops(shader));
    }

    @Test
    void aStoreKeepsReadsApartAndInTheirLoop() {
        String step = "colour += imageLoad(storage, p).x; imageStore(storage, p.yx, vec4(colour));";
        assertEquals(4, Shaders.count(compile(step + step), Op.CALL));
        assertEquals(2, readsInLoops(compile("for (int i = 0; i < n; i++) {" + step + "}")));
    }
}
