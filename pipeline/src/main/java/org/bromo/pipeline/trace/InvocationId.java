package org.bromo.pipeline.trace;

import java.util.List;
import org.bromo.pipeline.spirv.Stage;

/**
 * Tells an invocation from the others of its command.
 *
 * @param ports the values of its stage's identifying ports, the most significant first: the instance and the vertex, the
 *     patch or the primitive and a number within it, or the workgroup's z, y and x and the place within it
 * @param coverage the samples that a fragment shader's invocation shades
 */
public record InvocationId(Stage stage, List<Integer> ports, int coverage) {
    public int port(int index) {
        return ports.get(index);
    }
}
