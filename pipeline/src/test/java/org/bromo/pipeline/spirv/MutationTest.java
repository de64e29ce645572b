package org.bromo.pipeline.spirv;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.Divergence;
import org.bromo.pipeline.ir.Validator;
import org.bromo.pipeline.shader.Shaders;
import org.junit.jupiter.api.Test;

/** Damaged modules give valid IR or one clear line, and never another exception. */
class MutationTest {
    private static final int ROUNDS = Integer.getInteger("bromo.mutations", 1500);

    private static final String FRAGMENT = """
            #version 460
            #extension GL_EXT_demote_to_helper_invocation : require
            layout(binding = 0) uniform sampler2DArrayShadow shadows[4];
            layout(binding = 1) uniform texture3D volume;
            layout(binding = 2) uniform sampler filtering;
            layout(binding = 3, r32ui) uniform uimage2D counts;
            layout(push_constant) uniform Push { layout(row_major) mat3x4 m; int n; };
            layout(location = 0) centroid in vec4 uv[2];
            layout(location = 2) flat in ivec2 cell;
            layout(location = 0) out vec4 colour;
            struct Pair { vec3 a; float b[2]; };
            float shade(inout Pair p, int i) {
                if (p.b[i] < 0) { discard; }
                switch (i) { case 0: p.a = cross(p.a, p.a.zxy); case 3: return dFdx(p.a.x); default: break; }
                return modf(p.a.y, p.b[0]);
            }
            void main() {
                Pair p = Pair(uv[0] * m, float[2](interpolateAtOffset(uv[cell.x], vec2(0.25)).x, gl_FragCoord.z));
                for (int i = 0; i < n; i++) { colour[i] += shade(p, i) + texture(shadows[i], uv[1]); }
                if (imageAtomicAdd(counts, cell, 1) > 7) { demote; }
                colour += textureGradOffset(sampler3D(volume, filtering), p.a, p.a, p.a, ivec3(1)) * inverse(mat4(m));
                imageStore(counts, imageSize(counts), uvec4(packHalf2x16(colour.xy)));
                gl_FragDepth = refract(p.a, p.a, 0.5).x;
            }
            """;

    private static final String COMPUTE = Shaders.compute("""
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            #extension GL_EXT_buffer_reference2 : require
            #extension GL_KHR_shader_subgroup_arithmetic : require
            #extension GL_KHR_shader_subgroup_ballot : require
            layout(constant_id = 1) const int SIZE = 5;
            layout(buffer_reference) buffer Node;
            layout(buffer_reference) buffer Node { Node next; f16vec2 half2; dmat2 wide; };
            shared u16vec2 tile[SIZE * 2];
            shared uint total;
            const uint TABLE[20] = uint[](1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0);
            """, """
            int64_t history[12];
            Node node = Node(pack64(uvec2(words[0], words[1])));
            do { history[id] += int8_t(node.half2.x) >> 2; node = node.next + 1; } while (node.wide[id].y > 0);
            tile[id] = unpack16(TABLE[words.length()]);
            barrier();
            uint high, low;
            umulExtended(atomicCompSwap(total, id, tile[3].y), bitfieldInsert(id, 3, SIZE, 2), high, low);
            words[id] = subgroupExclusiveMin(high) + subgroupBallotFindLSB(subgroupBallot(history[low] < 0));
            """);

    private static final String VERTEX = """
            #version 460
            layout(location = 0) in dvec3 position;
            layout(location = 2) in mat2 twist;
            layout(location = 0) out Block { vec2 a; layout(location = 3, component = 1) flat int b; } result;
            layout(binding = 0) uniform Camera { mat4 views[2]; };
            void main() {
                gl_Position = views[gl_InstanceIndex] * vec4(position, 1);
                gl_ClipDistance[1] = determinant(twist);
                result.a = vec2(frexp(twist[gl_VertexIndex].x, result.b));
            }
            """;

    private static final String GEOMETRY = """
            #version 460
            layout(lines_adjacency, invocations = 2) in;
            layout(points, max_vertices = 3) out;
            struct Pair { float a; dvec2 b; };
            layout(location = 0) in Block { Pair pair; } given[];
            layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out Kept { Pair pair; } kept[2];
            layout(location = 4, stream = 2, xfb_buffer = 0, xfb_offset = 4) out ivec2 ids;
            void main() {
                for (int i = 0; i < gl_PrimitiveIDIn; i++) {
                    kept[i].pair = given[i].pair;
                    gl_CullDistance[1] = gl_in[gl_InvocationID].gl_Position.w;
                    EmitVertex();
                    ids = ivec2(gl_Layer = i);
                    EmitStreamVertex(2);
                }
                EndStreamPrimitive(2);
            }
            """;

    private static final String CONTROL = """
            #version 460
            layout(vertices = 5) out;
            struct Pair { float a; dvec2 b; };
            layout(location = 0) in Block { Pair pair; } given[];
            layout(location = 0) out Pair passed[];
            layout(location = 4) patch out Whole { Pair pair; int ids[3]; } whole;
            void main() {
                passed[gl_InvocationID] = given[gl_PatchVerticesIn - 1].pair;
                gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
                barrier();
                whole.pair = passed[gl_PrimitiveID];
                whole.ids[gl_InvocationID] = 1;
                gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[1] = gl_out[2].gl_Position.w;
            }
            """;

    private static final String EVALUATION = """
            #version 460
            layout(quads, fractional_odd_spacing, cw, point_mode) in;
            struct Pair { float a; dvec2 b; };
            layout(location = 0) in Pair passed[];
            layout(location = 4) patch in Whole { Pair pair; int ids[3]; } whole;
            layout(location = 0, xfb_offset = 0) out Pair kept;
            void main() {
                kept = passed[whole.ids[gl_PrimitiveID]];
                gl_ClipDistance[1] = gl_TessLevelOuter[gl_PatchVerticesIn] + float(whole.pair.b.y);
                gl_Position = gl_in[1].gl_Position * gl_TessCoord.y;
            }
            """;

    private static final String TASK = """
            #version 460
            #extension GL_EXT_mesh_shader : require
            layout(local_size_x = 12) in;
            struct Payload { uint count; dvec2 places[12]; };
            taskPayloadSharedEXT Payload payload;
            void main() {
                payload.places[atomicAdd(payload.count, 1)] = dvec2(gl_WorkGroupID.xy);
                barrier();
                EmitMeshTasksEXT(payload.count, gl_DrawID, 1);
            }
            """;

    private static final String MESH = """
            #version 460
            #extension GL_EXT_mesh_shader : require
            layout(local_size_x = 5) in;
            layout(lines, max_vertices = 6, max_primitives = 5) out;
            struct Payload { uint count; dvec2 places[12]; };
            taskPayloadSharedEXT Payload payload;
            layout(location = 0) out Block { vec2 a; float b[2]; } each[];
            layout(location = 3) perprimitiveEXT out dvec2 whole[];
            void main() {
                uint i = gl_LocalInvocationIndex;
                SetMeshOutputsEXT(payload.count, 5);
                gl_MeshVerticesEXT[i].gl_Position = vec4(each[i].b[i] = 1);
                gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i == gl_NumWorkGroups.y;
                gl_PrimitiveLineIndicesEXT[i] = uvec2(i, i + 1);
                whole[i] = payload.places[gl_WorkGroupID.x];
            }
            """;

    @Test
    void aDamagedModuleGivesValidIrOrAClearError() {
        List<int[]> seeds = List.of(
                Sources.glsl("a.frag", FRAGMENT),
                Sources.optimised("a.frag", FRAGMENT),
                Sources.glsl("a.comp", COMPUTE, 5),
                Sources.optimised("a.comp", COMPUTE),
                Sources.glsl("a.vert", VERTEX, 0),
                Sources.glsl("a.geom", GEOMETRY),
                Sources.glsl("a.tesc", CONTROL),
                Sources.glsl("a.tese", EVALUATION),
                Sources.glsl("a.task", TASK, 4),
                Sources.glsl("a.mesh", MESH, 4));
        int compiled = 0;
        for (int seed = 0; seed < seeds.size(); seed++) {
            assertTrue(survives(seeds.get(seed), "no mutation"));
            for (int round = 0; round < ROUNDS; round++) {
                int[] words = mutate(seeds.get(seed), new SplittableRandom(1_000_003L * seed + round));
                compiled += survives(words, "module " + seed + ", round " + round) ? 1 : 0;
            }
        }
        int all = ROUNDS * seeds.size();
        assertTrue(compiled > all / 20 && compiled < all - all / 20, compiled + " of " + all + " compiled");
    }

    private static boolean survives(int[] words, String which) {
        try {
            Analysis analysis = Shaders.analyse(words);
            Validator.validate(Shaders.lower(analysis).program());
            Divergence.of(analysis);
            return true;
        } catch (SpirvException e) {
            assertTrue(e.getMessage().matches(".*(malformed SPIR-V: |Bromo does not support ).+"), e.getMessage());
            return false;
        } catch (RuntimeException | StackOverflowError e) {
            throw new AssertionError(which, e);
        }
    }

    /** Most changes keep the instructions' lengths, so that they get past the parser. */
    private static int[] mutate(int[] original, SplittableRandom random) {
        int[] words = original.clone();
        List<Integer> starts = new ArrayList<>();
        for (int at = 5; at < words.length; at += words[at] >>> 16) {
            if ((words[at] & 0xffff) > SpvOpLine) {
                starts.add(at);
            }
        }
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            int start = starts.get(random.nextInt(starts.size()));
            int operand = start + random.nextInt(original[start] >>> 16);
            switch (random.nextInt(8)) {
                case 0 -> words[operand] ^= 1 << random.nextInt(32);
                case 1 ->
                    words[operand] = new int[] {0, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, 65536}[random.nextInt(5)];
                case 2 -> words[start] = (words[start] & ~0xffff) | random.nextInt(SpvOpPtrDiff + 1);
                case 3 -> words[start] += random.nextInt(-4, 5);
                case 4, 5 -> words[operand] += random.nextInt(-3, 4);
                default -> words[operand] = random.nextInt(original[3]);
            }
        }
        return words;
    }
}
