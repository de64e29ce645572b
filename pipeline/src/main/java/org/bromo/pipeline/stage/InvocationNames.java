package org.bromo.pipeline.stage;

import java.util.List;
import java.util.function.LongFunction;
import org.bromo.pipeline.ir.Port;

/**
 * How the invocations of a stage are told apart, ordered and named in messages. Compiled shaders keep it, so it must
 * not refer to the lowering.
 *
 * @param ports the inputs that identify an invocation, at most four, with the most significant first
 * @param text names an invocation, given a key that holds those values from its top bit down: in 32 bits each if there
 *     are at most two, and else in 16
 */
public record InvocationNames(List<Port> ports, LongFunction<String> text) {
    /** Names the invocation whose ports have these values. */
    public String name(List<Integer> values) {
        int bits = ports.size() > 2 ? Short.SIZE : Integer.SIZE;
        long key = 0;
        for (int i = 0; i < values.size(); i++) {
            key |= Integer.toUnsignedLong(values.get(i)) << (Long.SIZE - bits * (i + 1));
        }
        return text.apply(key);
    }

    /** Names an invocation within a workgroup of this size, given its {@code LocalInvocationIndex}. */
    public static String local(List<Integer> workgroup, int index) {
        int width = workgroup.get(0);
        int height = workgroup.get(1);
        return "invocation (" + index % width + ", " + index / width % height + ", " + index / width / height + ")";
    }
}
