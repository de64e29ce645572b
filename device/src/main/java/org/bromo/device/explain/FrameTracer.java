package org.bromo.device.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.bromo.device.handles.DebugLabel;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.queue.ExecutionObserver;
import org.bromo.device.queue.Queue;
import org.bromo.device.renderpass.TileTasks;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.ShaderKey;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.PixelEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.explain.DrawTracer;
import org.bromo.rasterizer.explain.WatchedAttachments;
import org.bromo.rasterizer.explain.WatchedTexel;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/**
 * Observes a device, and writes to a {@link TraceFile} what the renderings of one frame do to one pixel. The other
 * frames run as usual.
 */
public final class FrameTracer implements ExecutionObserver {
    private final TraceRequest request;
    private final TraceFile file;
    private final DrawTracer draws;
    private final Map<Part, String> keys = new HashMap<>();
    private List<ImageView> views = List.of();
    private int frame = 1;
    private int renderingCount;
    private int drawCount;
    private @Nullable Queue running;

    /** The queues whose submissions have rendered and not ended a frame. One that waits for an event lets others end first. */
    private final Set<@Nullable Queue> rendered = new HashSet<>();

    /**
     * The pixel in each attachment. It is null unless a rendering of the traced frame is under way and covers the
     * pixel.
     */
    private @Nullable WatchedAttachments watched;

    /**
     * Identifies an attachment. It takes both, because images may share memory and a view shows any part of an image.
     */
    private record Part(@Nullable Image image, long address) {}

    /** Starts the trace that the text of a {@link TraceRequest} asks for. */
    public FrameTracer(String text) {
        try {
            request = TraceRequest.parse(text);
            file = new TraceFile(request);
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new VulkanException(
                    VK_ERROR_INITIALIZATION_FAILED,
                    TraceRequest.VARIABLE + " is for \"bromo explain\" to set, and cannot be used: " + e);
        }
        draws = new DrawTracer(request);
        ShaderKey.keepForTracing(true);
    }

    private boolean isRecording() {
        return frame == request.frame() && !file.hasEnded();
    }

    @Override
    public boolean readsEarlierAttachments() {
        return true;
    }

    @Override
    public void turnBegan(Queue queue) {
        running = queue;
    }

    @Override
    public void beforeRendering(RenderTarget target, List<ImageView> used, DebugLabelStack labels) {
        watched = null;
        rendered.add(running);
        if (!isRecording()) {
            return;
        }
        renderingCount++;
        views = used;
        List<@Nullable WatchedTexel> colors = new ArrayList<>();
        target.colors().forEach(color -> colors.add(texelIfAny(color)));
        WatchedAttachments all =
                new WatchedAttachments(colors, texelIfAny(target.depth()), texelIfAny(target.stencil()));
        boolean hasLayer = target.viewMask() == 0
                ? request.layer() < target.layers()
                : request.layer() < Integer.SIZE && (target.viewMask() >> request.layer() & 1) != 0;
        if (hasLayer && holdsPixel(target.area())) {
            watched = all;
            draws.begin(target);
        }
        file.add(new PixelEvent.Rendering(
                renderingCount,
                texts(labels),
                shown(target, all).stream().map(WatchedTexel::read).toList()));
    }

    /** Implicit samples hold nothing before their load, so a rendering that has any shows its views instead. */
    private List<WatchedTexel> shown(RenderTarget target, WatchedAttachments all) {
        boolean implicit = Stream.concat(target.colors().stream(), Stream.of(target.depth(), target.stencil()))
                .anyMatch(surface -> surface != null && viewOf(surface) == null);
        if (!implicit) {
            return all.all();
        }
        Set<Surface> surfaces = new LinkedHashSet<>();
        for (ImageView view : views) {
            for (int rest = view.format().aspects(); rest != 0; rest &= rest - 1) {
                surfaces.add(view.surface(Integer.lowestOneBit(rest)));
            }
        }
        return surfaces.stream().map(this::texel).toList();
    }

    @Override
    public void afterClear(Renderer renderer, Rect area, TileTask task, DebugLabelStack labels) {
        if (watched != null
                && holdsPixel(area)
                && task instanceof TileTasks.ClearTile clear
                && clear.reaches(request.layer())) {
            renderer.flush();
            file.add(new PixelEvent.Clear(
                    texts(labels), List.of(texel(clear.surface()).read())));
        }
    }

    @Override
    public boolean interceptDraw(
            Renderer renderer,
            Draw draw,
            long bindings,
            @Nullable AtomicLong occlusion,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        drawCount += isRecording() ? 1 : 0;
        if (watched == null || !isRecording()) {
            return false;
        }
        DrawTracer.Result result = draws.draw(renderer, watched, draw, bindings, occlusion, statistics);
        if (!result.fragments().isEmpty()) {
            file.add(new PixelEvent.Draw(drawCount, texts(labels), call(draw), result.fragments(), result.remarks()));
        }
        return true;
    }

    private static String call(Draw draw) {
        if (draw.state().shaders().has(Stage.MESH)) {
            return "vkCmdDrawMeshTasksEXT(" + draw.workgroups(0) + ", " + draw.workgroups(1) + ", " + draw.workgroups(2)
                    + ")";
        }
        String counts = Integer.toUnsignedString(draw.count()) + ", " + Integer.toUnsignedString(draw.instanceCount())
                + ", " + Integer.toUnsignedString(draw.first()) + ", ";
        return (draw.indices() == null
                        ? "vkCmdDraw(" + counts
                        : "vkCmdDrawIndexed(" + counts + draw.vertexOffset() + ", ")
                + Integer.toUnsignedString(draw.firstInstance()) + ")";
    }

    @Override
    public void afterRendering(List<TileTask> resolves) {
        for (TileTask task : resolves) {
            if (watched != null && task instanceof TileTasks.ResolveTile resolve) {
                file.add(new PixelEvent.Resolve(
                        texel(resolve.from()).attachment(), texel(resolve.to()).read()));
            }
        }
        watched = null;
    }

    @Override
    public void imagePresented(Image image) {
        if (isRecording()) {
            Surface pixels = image.surface(VK_IMAGE_ASPECT_COLOR_BIT, 0);
            file.add(new PixelEvent.Present(texel(image, name(image), pixels).read()));
        }
        if (!request.offscreen()) {
            endFrame();
        }
    }

    @Override
    public void submissionEnded() {
        if (request.offscreen() && rendered.contains(running)) {
            endFrame();
        }
    }

    private void endFrame() {
        if (isRecording()) {
            file.end();
        }
        frame++;
        rendered.remove(running);
    }

    @Override
    public void threadsEnded() {
        draws.close();
        file.close();
    }

    private boolean holdsPixel(Rect area) {
        return !area.intersect(new Rect(request.x(), request.y(), 1, 1)).isEmpty();
    }

    private @Nullable WatchedTexel texelIfAny(@Nullable Surface surface) {
        return surface == null ? null : texel(surface);
    }

    private WatchedTexel texel(Surface surface) {
        ImageView view = viewOf(surface);
        return view == null
                ? texel(null, "", surface)
                : texel(view.image(), name(view.name() == null ? view.image() : view), surface);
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

    private WatchedTexel texel(@Nullable Image image, String name, Surface surface) {
        Aspect aspect = surface.format().hasDepth() ? Aspect.DEPTH : Aspect.STENCIL;
        return new WatchedTexel(
                new TracedAttachment(
                        keys.computeIfAbsent(new Part(image, surface.address()), _ -> file.name() + "#" + keys.size()),
                        name,
                        surface.format().isColor() ? Aspect.COLOR : aspect,
                        surface.format().name(),
                        surface.width(),
                        surface.height(),
                        surface.samples()),
                surface,
                request);
    }

    private static String name(VulkanObject object) {
        VulkanObject.Name name = object.name();
        return name == null ? "" : name.text();
    }

    private static List<String> texts(DebugLabelStack labels) {
        return Stream.concat(
                        DebugLabel.outermostFirst(labels.ofQueue()).stream(),
                        DebugLabel.outermostFirst(labels.ofCommands()).stream())
                .map(DebugLabel::text)
                .toList();
    }
}
