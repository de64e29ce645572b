package org.bromo.device.explain;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.device.handles.DebugLabel;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.pipeline.trace.TracedCommand.Kind;
import org.bromo.rasterizer.state.Draw;

/** Numbers and describes the draws, the dispatches, the traces and the transfers of a frame. */
final class CommandCounter {
    private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    private int steps;

    /** The {@link TracedCommand#step} of the next command. */
    int nextStep() {
        return steps + 1;
    }

    TracedCommand draw(Draw draw, DebugLabelStack labels) {
        return count(Kind.DRAW, call(draw), labels, labels.pipeline(BindPoint.GRAPHICS));
    }

    /** A skipped draw has no number, as in the sanitizer's findings. */
    TracedCommand skipped(Draw draw, DebugLabelStack labels) {
        return new TracedCommand(Kind.DRAW, steps, 0, texts(labels), call(draw), labels.pipeline(BindPoint.GRAPHICS));
    }

    TracedCommand dispatch(int[] base, int[] count, DebugLabelStack labels) {
        String call = Arrays.equals(base, new int[3])
                ? call("vkCmdDispatch", count)
                : call("vkCmdDispatchBase", base[0], base[1], base[2], count[0], count[1], count[2]);
        return count(Kind.DISPATCH, call, labels, labels.pipeline(BindPoint.COMPUTE));
    }

    TracedCommand trace(int[] size, DebugLabelStack labels) {
        return count(Kind.TRACE, call("vkCmdTraceRaysKHR", size), labels, labels.pipeline(BindPoint.RAY_TRACING));
    }

    TracedCommand transfer(String call, DebugLabelStack labels) {
        return count(Kind.TRANSFER, call, labels, "");
    }

    /** Describes the cause of a change that no counted command has made. */
    TracedCommand unseen(Kind kind, DebugLabelStack labels) {
        return new TracedCommand(kind, steps, 0, texts(labels), "", "");
    }

    private TracedCommand count(Kind kind, String call, DebugLabelStack labels, String pipeline) {
        return new TracedCommand(kind, ++steps, counts.merge(kind, 1, Integer::sum), texts(labels), call, pipeline);
    }

    private static String call(Draw draw) {
        if (draw.state().shaders().has(Stage.MESH)) {
            return call("vkCmdDrawMeshTasksEXT", draw.workgroups(0), draw.workgroups(1), draw.workgroups(2));
        }
        if (draw.indices() == null) {
            return call("vkCmdDraw", draw.count(), draw.instanceCount(), draw.first(), draw.firstInstance());
        }
        return "vkCmdDrawIndexed(" + unsigned(draw.count(), draw.instanceCount(), draw.first()) + ", "
                + draw.vertexOffset() + ", " + unsigned(draw.firstInstance()) + ")";
    }

    private static String call(String name, int... arguments) {
        return name + "(" + unsigned(arguments) + ")";
    }

    private static String unsigned(int... numbers) {
        return Arrays.stream(numbers).mapToObj(Integer::toUnsignedString).collect(Collectors.joining(", "));
    }

    static List<String> texts(DebugLabelStack labels) {
        return Stream.concat(
                        DebugLabel.outermostFirst(labels.ofQueue()).stream(),
                        DebugLabel.outermostFirst(labels.ofCommands()).stream())
                .map(DebugLabel::text)
                .toList();
    }
}
