package org.bromo.device.sanitizer;

import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;

/** Finds a draw that reads past its index buffer or a vertex buffer. */
final class VertexRanges {
    private VertexRanges() {}

    /** Checks a draw, which must have at least one vertex and one instance. */
    static void check(Draw draw, Work work) {
        Shader shader = draw.state().shaders().require(Stage.VERTEX);
        Robustness robustness = shader.checks().robustness();
        if (robustness == null || draw.state().rasterization().inputAssembly().robust()) {
            return;
        }
        long end = Integer.toUnsignedLong(draw.first()) + Integer.toUnsignedLong(draw.count());
        Indices indices = draw.indices();
        if (indices != null && end * indices.width() > indices.size()) {
            work.report(
                    Category.OUT_OF_BOUNDS,
                    shader,
                    "the index buffer",
                    indices.address(),
                    "index " + (end - 1) + " is read, where the bound range has " + indices.size() / indices.width());
            return;
        }
        int read = 0;
        for (Port port : shader.routine().inputs()) {
            read |= Ports.attributeWord(port) < 0 ? 0 : 1 << (Ports.attributeWord(port) / 4);
        }
        long lastVertex = indices == null || read == 0 ? end - 1 : lastVertex(draw, indices);
        for (VertexAttribute attribute : draw.state().attributes()) {
            long element = attribute.divisor() == VertexAttribute.PER_VERTEX
                    ? lastVertex
                    : lastInstance(draw, attribute.divisor());
            VertexBuffer buffer = attribute.binding() < draw.buffers().size()
                    ? draw.buffers().get(attribute.binding())
                    : new VertexBuffer(0, 0, 0);
            long offset = element * Integer.toUnsignedLong(buffer.stride()) + attribute.offset();
            boolean excused = (read >> attribute.location() & 1) == 0
                    || lastVertex < 0
                    || (buffer.size() == 0 && robustness.has(Robustness.Kind.NULL_DESCRIPTORS));
            if (!excused && offset + attribute.format().bytes() > buffer.size()) {
                work.report(
                        Category.OUT_OF_BOUNDS,
                        shader,
                        "the attribute at location " + attribute.location(),
                        buffer.address(),
                        "element " + element + " touches " + attribute.format().bytes() + " bytes at offset " + offset
                                + ", where vertex buffer " + attribute.binding() + " has " + buffer.size() + " bytes");
            }
        }
    }

    private static long lastInstance(Draw draw, long divisor) {
        return Integer.toUnsignedLong(draw.firstInstance())
                + (divisor == 0 ? 0 : (Integer.toUnsignedLong(draw.instanceCount()) - 1) / divisor);
    }

    /** Returns the highest vertex that an indexed draw reads, or -1 if all of its indices restart a primitive. */
    private static long lastVertex(Draw draw, Indices indices) {
        boolean restarts = draw.state().rasterization().inputAssembly().primitiveRestart();
        long last = -1;
        for (long i = 0; i < Integer.toUnsignedLong(draw.count()); i++) {
            int index = indices.get(Integer.toUnsignedLong(draw.first()) + i);
            if (!restarts || index != indices.restart()) {
                last = Math.max(last, Integer.toUnsignedLong(index + draw.vertexOffset()));
            }
        }
        return last;
    }
}
