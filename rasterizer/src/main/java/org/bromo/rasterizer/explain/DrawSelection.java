package org.bromo.rasterizer.explain;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.trace.InvocationId;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.geometry.PrimitiveWatch;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;

/** Chooses among the invocations of a draw. It knows the slice that each worker is shading, which they do not. */
abstract class DrawSelection implements TraceRecorder.Selection, PrimitiveWatch {
    private final Draw draw;
    private final TraceRecorder.Resolver resolver;
    private final Map<Thread, DrawSlice> slices = new ConcurrentHashMap<>();

    DrawSelection(Draw draw, TraceRecorder.Resolver resolver) {
        this.draw = draw;
        this.resolver = resolver;
    }

    @Override
    public final void enter(DrawSlice slice) {
        slices.put(Thread.currentThread(), slice);
    }

    /** The first slice of the batch that this thread is taking through the front end. */
    final DrawSlice slice() {
        return Objects.requireNonNull(slices.get(Thread.currentThread()));
    }

    /** Vulkan's "Vertex Input Address Calculation" gives the place. */
    @Override
    public final InvocationTrace.Storage attribute(InvocationId vertex, int location) {
        for (VertexAttribute attribute : draw.state().attributes()) {
            if (attribute.location() == location
                    && attribute.binding() < draw.buffers().size()) {
                VertexBuffer buffer = draw.buffers().get(attribute.binding());
                long offset = element(attribute, vertex) * buffer.stride() + Integer.toUnsignedLong(attribute.offset());
                int bytes = attribute.format().bytes();
                boolean inside = offset >= 0 && offset + bytes <= buffer.size();
                Location place = inside ? resolver.locate(buffer.address() + offset, bytes, 0) : null;
                return new InvocationTrace.Storage(
                        place == null ? List.of() : List.of(place),
                        "location " + location + ", " + attribute.format() + ", offset " + attribute.offset()
                                + ", stride " + buffer.stride() + (inside ? "" : ", past the end of its buffer"),
                        false);
            }
        }
        return new InvocationTrace.Storage(List.of(), "location " + location + " has no attribute", false);
    }

    private long element(VertexAttribute attribute, InvocationId vertex) {
        if (attribute.divisor() == VertexAttribute.PER_VERTEX) {
            return Integer.toUnsignedLong(vertex.port(1));
        }
        long instance = Integer.toUnsignedLong(vertex.port(0) - draw.firstInstance());
        return Integer.toUnsignedLong(draw.firstInstance())
                + (attribute.divisor() == 0 ? 0 : instance / attribute.divisor());
    }
}
