package org.bromo.device.explain;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.renderpass.TileTasks;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.explain.DrawCall;
import org.bromo.rasterizer.explain.DrawTracer;
import org.bromo.rasterizer.explain.WatchedAttachments;
import org.bromo.rasterizer.explain.WatchedTexel;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/** Records what one rendering does to the pixel of each of its attachments. */
final class RenderingTracer {
    private final TraceFile file;
    private final AttachmentNames names;
    private final DrawTracer draws;
    private final RenderTarget target;
    private final List<ImageView> views;
    private final Subject.Pixel pixel;
    private final WatchedAttachments attachments;

    /** Whether the rendering's area and layers hold the pixel. */
    private final boolean reaches;

    /** The pixel's layer is one of the framebuffer's. */
    RenderingTracer(
            TraceFile file,
            AttachmentNames names,
            DrawTracer draws,
            RenderTarget target,
            List<ImageView> views,
            Subject.Pixel pixel) {
        this.file = file;
        this.names = names;
        this.draws = draws;
        this.target = target;
        this.views = views;
        this.pixel = pixel;
        List<@Nullable WatchedTexel> colors = new ArrayList<>();
        target.colors().forEach(color -> colors.add(texelIfAny(color)));
        attachments = new WatchedAttachments(
                colors, texelIfAny(target.depth()), texelIfAny(target.stencil()), pixel, target.viewMask() != 0);
        boolean hasLayer = target.viewMask() == 0
                ? pixel.layer() < target.layers()
                : pixel.layer() < Integer.SIZE && (target.viewMask() >> pixel.layer() & 1) != 0;
        reaches = hasLayer && holdsPixel(target.area());
    }

    /** Returns the pixel in a framebuffer that has the watched texel, or null if none of its views has that. */
    static Subject.@Nullable Pixel pixelOf(WatchedMemory watched, List<ImageView> views) {
        for (ImageView view : views) {
            if (view.image().equals(watched.resource()) && watched.location() instanceof Location.Texel texel) {
                int[] at = ResourceIndex.position(view.surface(ResourceIndex.bit(texel.aspect())), watched.address());
                if (at != null) {
                    return new Subject.Pixel(at[0], at[1], at[2]);
                }
            }
        }
        return null;
    }

    void begin(int number, DebugLabelStack labels) {
        draws.begin(target);
        file.add(new TraceEvent.Rendering(
                number,
                CommandCounter.texts(labels),
                shown().stream().map(WatchedTexel::read).toList()));
    }

    /** Implicit samples hold nothing before their load, so a rendering that has any shows its views instead. */
    private List<WatchedTexel> shown() {
        boolean implicit = Stream.concat(target.colors().stream(), Stream.of(target.depth(), target.stencil()))
                .anyMatch(surface -> surface != null && viewOf(surface) == null);
        if (!implicit) {
            return attachments.all();
        }
        Set<Surface> surfaces = new LinkedHashSet<>();
        for (ImageView view : views) {
            for (int rest = view.format().aspects(); rest != 0; rest &= rest - 1) {
                surfaces.add(view.surface(Integer.lowestOneBit(rest)));
            }
        }
        return surfaces.stream().map(this::texel).toList();
    }

    void afterClear(Renderer renderer, Rect area, TileTask task, DebugLabelStack labels) {
        if (reaches && holdsPixel(area) && task instanceof TileTasks.ClearTile clear && clear.reaches(pixel.layer())) {
            renderer.flush();
            file.add(new TraceEvent.Clear(
                    CommandCounter.texts(labels), List.of(texel(clear.surface()).read())));
        }
    }

    /** Records a draw, and says whether it has made it too. */
    boolean draw(DrawCall call, TracedCommand command) {
        if (!reaches) {
            miss(command, Miss.Reason.RENDER_AREA);
            return false;
        }
        DrawTracer.Result result = draws.draw(call, attachments);
        file.add(new TraceEvent.Draw(command, result.fragments(), result.misses(), result.remarks()));
        return true;
    }

    void miss(TracedCommand command, Miss.Reason reason) {
        file.add(new TraceEvent.Draw(command, List.of(), List.of(Miss.ofDraw(reason)), List.of()));
    }

    void end(List<TileTask> resolves) {
        for (TileTask task : resolves) {
            if (reaches && task instanceof TileTasks.ResolveTile resolve) {
                file.add(new TraceEvent.Resolve(
                        texel(resolve.from()).attachment(), texel(resolve.to()).read()));
            }
        }
    }

    private boolean holdsPixel(Rect area) {
        return !area.intersect(new Rect(pixel.x(), pixel.y(), 1, 1)).isEmpty();
    }

    private @Nullable WatchedTexel texelIfAny(@Nullable Surface surface) {
        return surface == null ? null : texel(surface);
    }

    private WatchedTexel texel(Surface surface) {
        ImageView view = viewOf(surface);
        return view == null
                ? names.texel(null, "", surface, pixel)
                : names.texel(view.image(), (view.name() == null ? view.image() : view).debugName(), surface, pixel);
    }

    private @Nullable ImageView viewOf(Surface surface) {
        int aspect = surface.format().aspects();
        for (ImageView view : views) {
            if ((view.format().aspects() & aspect) != 0 && view.surface(aspect).equals(surface)) {
                return view;
            }
        }
        return null;
    }
}
