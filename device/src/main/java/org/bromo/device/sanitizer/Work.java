package org.bromo.device.sanitizer;

import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.sanitizer.FaultSite;
import org.bromo.pipeline.sanitizer.Findings;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shadow.Actor;
import org.bromo.pipeline.shadow.CommandShadow;
import org.jspecify.annotations.Nullable;

/** One command, as findings name it. The history of hazards keeps it, so it lets go of its shadow when it has ended. */
final class Work implements Findings.Origin, Actor {
    /** A submission's number, and how many commands of each kind it has had. */
    static final class Progress {
        private final Map<String, Long> counts = new HashMap<>();

        /** The number that the next submission with a draw or a dispatch was to get when this one began. */
        private final long next;

        /** The submission's own number, or zero until it draws or dispatches. */
        long number;

        Progress(long next) {
            this.next = next;
        }

        long count(String kind, int more) {
            return counts.merge(kind, (long) more, Long::sum);
        }

        private String name() {
            return number != 0 ? " of submission " + number : " ahead of submission " + next;
        }
    }

    /**
     * Where a command ran.
     *
     * @param pipeline the debug name of its pipeline, which is empty if there is none
     */
    record Context(Progress progress, DebugLabelStack labels, DispatchableObject queue, String pipeline) {}

    final int serial;

    private final String kind;
    private final long number;
    private final String detail;
    private final Context context;
    private final long order;
    private @Nullable CommandShadow shadow;

    /** The detail follows the number in the command's name. */
    Work(Findings findings, String kind, long number, String detail, Context context) {
        this.kind = kind;
        this.number = number;
        this.detail = detail;
        this.context = context;
        order = findings.commands();
        serial = findings.begin(this);
    }

    /** A command's indirect parameters are read before it begins, and so have an object of their own. */
    boolean isSameCommand(Work other) {
        return context.progress.equals(other.context.progress) && kind.equals(other.kind) && number == other.number;
    }

    void setShadow(@Nullable CommandShadow next) {
        shadow = next;
    }

    @Override
    public @Nullable CommandShadow shadow() {
        return shadow;
    }

    @Override
    public long order() {
        return order;
    }

    @Override
    public String name() {
        return kind + " " + number + detail + context.progress.name();
    }

    @Override
    public String debugNames(long resource) {
        StringJoiner names = new StringJoiner(" and ", ", with ", "").setEmptyValue("");
        if (!context.pipeline.isEmpty()) {
            names.add("pipeline '" + context.pipeline + "'");
        }
        String bound = resource == 0 ? null : ResourceNames.named(resource);
        return (bound == null ? names : names.add(bound)).toString();
    }

    @Override
    public void send(String text, boolean isFinding) {
        if (isFinding) {
            context.labels.message(text, context.queue).sendFinding();
        } else {
            context.labels.message(text, context.queue).sendInformation();
        }
    }

    /** Reports a fault of a fixed function. Later draws with the same shader count as repeats of it. */
    void report(Category category, Shader shader, String place, long resource, String text) {
        report(new FaultSite(category, place, category + place + System.identityHashCode(shader)), resource, text);
    }

    void report(FaultSite fault, long resource, String text) {
        Findings.add(serial, fault, 0, 1, resource, () -> text + "; in the whole");
    }
}
