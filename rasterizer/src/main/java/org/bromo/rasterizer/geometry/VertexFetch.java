package org.bromo.rasterizer.geometry;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.StateKey;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;

/**
 * The routine that reads the attributes that a vertex shader uses, and converts them to 32 bits (Vulkan, "Vertex Input
 * Address Calculation" and "Vertex Input Extraction").
 */
final class VertexFetch extends StateKey {
    /** Each attribute has five uniform ports: address, size, stride, last whole element and divisor. */
    private static final int UNIFORMS = 5;

    private static final int FIRST_UNIFORM = Ports.spare().uniformRange(UNIFORMS * Ports.MAX_ATTRIBUTES);

    private final List<VertexAttribute> attributes;
    private final int[] components;

    /**
     * Makes the key of a routine.
     *
     * @param components for each location, a bit for each component that the shader reads
     */
    VertexFetch(List<VertexAttribute> attributes, int[] components) {
        super(state(attributes, components));
        this.attributes = attributes;
        this.components = components;
    }

    private static int[] state(List<VertexAttribute> attributes, int[] components) {
        int[] state = components.clone();
        for (VertexAttribute attribute : attributes) {
            int rate = attribute.divisor() == VertexAttribute.PER_VERTEX ? 1 : attribute.divisor() == 1 ? 2 : 3;
            state[attribute.location()] |= rate << 4 | attribute.format().ordinal() << 8;
        }
        return state;
    }

    /** Sets the routine's uniform ports for one attribute of a draw. */
    static void bind(RegisterFile registers, VertexAttribute attribute, List<VertexBuffer> buffers) {
        int port = FIRST_UNIFORM + UNIFORMS * attribute.location();
        Arrays.fill(registers.uniforms, port, port + UNIFORMS, 0);
        if (attribute.binding() < buffers.size()) {
            VertexBuffer buffer = buffers.get(attribute.binding());
            long offset = Integer.toUnsignedLong(attribute.offset());
            registers.uniforms[port] = buffer.address() + offset;
            long size = Math.max(buffer.size() - offset, 0);
            long spare = size - attribute.format().bytes();
            registers.uniforms[port + 1] = spare < 0 ? 0 : (int) size;
            registers.uniforms[port + 2] = buffer.stride();
            registers.uniforms[port + 3] =
                    buffer.stride() == 0 ? -1 : Integer.divideUnsigned((int) spare, buffer.stride());
            registers.uniforms[port + 4] = (int) attribute.divisor();
        }
    }

    @Override
    public Program build() {
        Builder b = new Builder("vertex fetch");
        Value[][] values = new Value[components.length][];
        for (VertexAttribute attribute : attributes) {
            values[attribute.location()] = fetch(b, attribute);
        }
        for (int location = 0; location < components.length; location++) {
            for (int component = 0; component < 4; component++) {
                if ((components[location] >> component & 1) != 0) {
                    b.output(
                            Ports.attribute(location, component),
                            values[location] == null ? b.i32(0) : values[location][component]);
                }
            }
        }
        return b.finish();
    }

    private static Value[] fetch(Builder b, VertexAttribute attribute) {
        int port = FIRST_UNIFORM + UNIFORMS * attribute.location();
        Value address = b.input(Port.uniform("address", Type.I64, port));
        Value size = b.input(Port.uniform("size", Type.I32, port + 1));
        Value stride = b.input(Port.uniform("stride", Type.I32, port + 2));
        Value element = element(b, attribute.divisor(), b.input(Port.uniform("divisor", Type.I32, port + 4)));
        Value last = b.input(Port.uniform("last", Type.I32, port + 3));
        // An element that is partly past the end reads as all zeros, and one far past it must not wrap back.
        Value offset = b.select(b.ule(element, last), b.mul(element, stride), size);
        Memory buffer = new Memory(Space.CONSTANT, address, size);
        return Texels.decodeBits(b, attribute.format(), Texels.loadWords(b, attribute.format(), buffer, offset));
    }

    private static Value element(Builder b, long rate, Value divisor) {
        if (rate == VertexAttribute.PER_VERTEX) {
            return b.input(Ports.VERTEX_INDEX);
        }
        Value instance = b.input(Ports.INSTANCE_INDEX);
        if (rate == 1) {
            return instance;
        }
        Value first = b.input(Ports.BASE_INSTANCE);
        return b.add(first, b.select(b.eq(divisor, b.i32(0)), b.i32(0), b.udiv(b.sub(instance, first), divisor)));
    }
}
