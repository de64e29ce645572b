package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedInvocation;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.fragment.SampleObserver;
import org.bromo.rasterizer.state.DrawState;
import org.jspecify.annotations.Nullable;

/** Watches the real draw, and notes what each of its triangles does to the pixel. */
final class FragmentLog extends PixelWatch {
    final List<FragmentTrace> fragments = new ArrayList<>();

    private final DrawState state;
    private final WatchedAttachments attachments;
    private final boolean traced;
    private final TraceRecorder recorder;

    /** The worker that is drawing a triangle at the pixel, if any is. */
    private volatile @Nullable Thread drawer;

    /**
     * Makes an empty log.
     *
     * @param traced whether the fragment shader, if there is one, has probes
     */
    FragmentLog(DrawState state, WatchedAttachments attachments, TraceRecorder recorder, boolean traced) {
        super(
                attachments.pixel().x(),
                attachments.pixel().y(),
                attachments.pixel().layer());
        this.recorder = recorder;
        this.state = state;
        this.attachments = attachments;
        this.traced = traced;
    }

    /** Tells the pixel's invocations from those at the same place in other layers. */
    boolean isDrawingHere() {
        return Thread.currentThread().equals(drawer);
    }

    @Override
    protected void hit(Hit hit, Consumer<@Nullable SampleObserver> drawing) {
        if (fragments.size() > DrawTracer.MAX_FRAGMENTS) {
            drawing.accept(null);
            return;
        }
        List<WatchedTexel> all = attachments.all();
        List<PixelContent> before = all.stream().map(WatchedTexel::read).toList();
        SampleLog log = new SampleLog(hit, attachments.depth());
        drawer = Thread.currentThread();
        drawing.accept(log);
        drawer = null;
        recorder.endBatch();

        List<TracedInvocation> invocations = recorder.takeWanted(Stage.FRAGMENT).stream()
                .sorted(Comparator.comparingInt(each -> each.id.coverage()))
                .toList();
        List<FragmentTrace.Sample> samples = new ArrayList<>();
        for (int rest = hit.coverage(); rest != 0; rest &= rest - 1) {
            int bit = Integer.lowestOneBit(rest);
            boolean discarded =
                    invocations.stream().anyMatch(each -> (each.id.coverage() & bit) != 0 && each.discarded);
            samples.add(log.sample(Integer.numberOfTrailingZeros(bit), traced, discarded));
        }
        boolean passed = samples.stream().anyMatch(sample -> sample.fate() == Fate.PASSED);
        List<FragmentTrace.Write> writes = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            PixelContent after = all.get(i).read();
            int color = attachments.colors().indexOf(all.get(i));
            if ((passed && color >= 0 && state.shaders().has(Stage.FRAGMENT)) || !after.equals(before.get(i))) {
                String blending = color < 0
                        ? ""
                        : BlendText.of(
                                state.blend(), color, all.get(i).surface().format());
                writes.add(new FragmentTrace.Write(before.get(i), after, blending, color));
            }
        }
        fragments.add(new FragmentTrace(
                hit.instance(),
                hit.primitive(),
                hit.frontFacing(),
                samples,
                invocations.stream().map(TracedInvocation::trace).toList(),
                writes,
                null));
    }
}
