package org.bromo.device.explain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Resource;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.pipeline.trace.TracedResource;
import org.jspecify.annotations.Nullable;

/**
 * Records the commands that write the watched bytes or texel, other than as an attachment. It also reads them after each
 * command, so a change shows even where no probe sees the store.
 */
final class StoreTracer {
    private final Subject subject;
    private final TraceFile file;
    private final ResourceIndex resources;
    private final AttachmentNames names;
    private final TraceRecorder recorder;
    private final Set<TracedResource> listed = new HashSet<>();
    private @Nullable WatchedMemory watched;
    private @Nullable Content last;

    /** Whether the watched image is an attachment now, so that the rendering's own events tell of its changes. */
    private boolean attached;

    StoreTracer(
            Subject subject, TraceFile file, ResourceIndex resources, AttachmentNames names, TraceRecorder recorder) {
        this.subject = subject;
        this.file = file;
        this.resources = resources;
        this.names = names;
        this.recorder = recorder;
    }

    @Nullable
    WatchedMemory watched() {
        return watched;
    }

    /** Looks for the subject, unless it is known and still there. Until it is found, the trace lists what there is. */
    void find() {
        if (subject instanceof Subject.Vertex || (watched != null && isAlive(watched.resource()))) {
            return;
        }
        List<ResourceIndex.Entry> meant = resources.all().stream()
                .filter(each -> WatchedMemory.means(subject, each.traced()))
                .toList();
        WatchedMemory found = meant.size() == 1 ? WatchedMemory.of(subject, meant.getFirst(), names) : null;
        watched = found;
        if (found != null) {
            recorder.watch(found.address(), found.address() + found.bytes());
            last = found.read();
            file.add(new TraceEvent.Found(found.location(), last));
            return;
        }
        recorder.watch(0, 0);
        List<TracedResource> added = resources.all().stream()
                .map(ResourceIndex.Entry::traced)
                .filter(each -> each.isImage() == subject instanceof Subject.Pixel && listed.add(each))
                .toList();
        if (!added.isEmpty()) {
            file.add(new TraceEvent.Resources(added));
        }
    }

    private static boolean isAlive(Resource resource) {
        return resource.hasHandle() && ResourceIndex.hasMemory(resource);
    }

    void beginRendering(List<ImageView> views) {
        WatchedMemory memory = watched;
        attached =
                memory != null && views.stream().anyMatch(view -> view.image().equals(memory.resource()));
    }

    void endRendering() {
        if (attached && watched != null) {
            last = watched.read();
        }
        attached = false;
    }

    /** Follows a draw or a dispatch that has taken effect. {@code otherwise} explains a change without a traced store. */
    void afterShaders(TracedCommand command, List<String> remarks, String otherwise) {
        TraceRecorder.Writers writers = recorder.takeWriters();
        boolean stored = !writers.kept().isEmpty();
        List<String> all = new ArrayList<>(remarks);
        if (!stored) {
            all.add(otherwise);
        }
        add(command, stored, writers, null, all);
    }

    /** Follows a command of a command buffer. A change at the start of a turn is the host's. */
    void after(Command command, boolean beginsTurn, CommandCounter counter, DebugLabelStack labels) {
        WatchedMemory memory = watched;
        TransferWrite write = memory == null
                ? TransferWrite.of(command, 0, 0, resources)
                : TransferWrite.of(command, memory.address(), memory.bytes(), resources);
        TraceRecorder.Writers none = new TraceRecorder.Writers(List.of(), 0);
        if (write == null) {
            if (hasChanged()) {
                add(
                        counter.unseen(beginsTurn ? TracedCommand.Kind.HOST : TracedCommand.Kind.OTHER, labels),
                        false,
                        none,
                        null,
                        List.of());
            }
            return;
        }
        Location source = memory != null && write.reaches() && write.source() != 0
                ? resources.locateAny(write.source(), memory.bytes())
                : null;
        add(counter.transfer(write.call(), labels), write.reaches(), none, source, List.of());
    }

    private boolean hasChanged() {
        return !attached && watched != null && !watched.read().equals(last);
    }

    private void add(
            TracedCommand command,
            boolean reaches,
            TraceRecorder.Writers writers,
            @Nullable Location source,
            List<String> remarks) {
        if (watched != null && last != null && (reaches || hasChanged())) {
            Content now = watched.read();
            file.add(new TraceEvent.Store(command, last, now, writers.kept(), writers.omitted(), source, remarks));
            last = now;
        }
    }
}
