package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.stage.InvocationNames;
import org.bromo.pipeline.stage.SquareQuads;

/** Shows a probe which invocation each lane is, and turns that into a key for ordering and a name for messages. */
record Invocations(InvocationNames names, List<Integer> workgroup, boolean inSquares) {
    /** How many values identify an invocation. They come first in each probe. */
    static final int VALUES = 4;

    /** Returns the values that identify an invocation. The most significant comes first, and spare ones are zero. */
    List<Value> values(Builder b) {
        List<Port> ports = names.ports();
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < VALUES; i++) {
            values.add(i < ports.size() ? b.input(ports.get(i)) : b.i32(0));
        }
        return values;
    }

    /** Packs a lane's values into one number, which orders the invocations when it is compared without a sign. */
    long key(Probe.View values, int lane) {
        long first = Integer.toUnsignedLong(values.ints(0)[lane]);
        long second = Integer.toUnsignedLong(values.ints(1)[lane]);
        return names.ports().size() > 2
                ? first << 48 | second << 32 | (long) values.ints(2)[lane] << 16 | values.ints(3)[lane]
                : first << 32 | second;
    }

    String name(long key) {
        return names.text().apply(key);
    }

    /** Names the invocation in one of its workgroup's lanes. */
    String local(int place) {
        return InvocationNames.local(workgroup, inSquares ? SquareQuads.localIndex(workgroup, place) : place);
    }
}
