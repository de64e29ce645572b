package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_MESH_BIT_EXT;

import java.util.List;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;

/** Tests the trace of a vertex in a mesh draw, which AmberScript does not have. */
class VertexTracerTest extends TracingFixture {
    @Override
    Subject subject() {
        return new Subject.Vertex("", 1, null, 0, List.of(0, 1, 0));
    }

    @Test
    void aMeshVertexShowsTheInvocationThatWritesIt() throws Exception {
        begin(1, 0);
        VkGraphicsPipelineCreateInfo info = pipelineInfo(pixels(0, WIDTH));
        info.pStages().put(0, stage(VK_SHADER_STAGE_MESH_BIT_EXT, spirv(VK_SHADER_STAGE_MESH_BIT_EXT, """
                #extension GL_EXT_mesh_shader : require
                layout(local_size_x = 4) in;
                layout(points, max_vertices = 4, max_primitives = 4) out;
                layout(location = 0) flat out uint value[];
                void main() {
                    uint i = gl_LocalInvocationIndex;
                    SetMeshOutputsEXT(4, 4);
                    gl_MeshVerticesEXT[3 - i].gl_Position = vec4(0, 0, 0, 1);
                    gl_PrimitivePointIndicesEXT[i] = i;
                    value[3 - i] = i;
                }
                """)));
        bind(info);
        record("vkCmdDrawMeshTasksEXT", 2, 2, 1);
        end(1);
        assertEquals(
                List.of("invocation (2, 0, 0) of workgroup (0, 1, 0)"),
                traced(TraceEvent.Vertex.class).getFirst().invocations().stream()
                        .map(InvocationTrace::name)
                        .toList());
    }
}
