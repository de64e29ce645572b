package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.EXTConditionalRendering.VK_PIPELINE_STAGE_CONDITIONAL_RENDERING_BIT_EXT;
import static org.lwjgl.vulkan.EXTTransformFeedback.VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.sanitizer.FaultSite;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.Footprints;
import org.bromo.pipeline.shadow.ShadowMemory;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Feedback;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;
import org.jspecify.annotations.Nullable;

/** Follows the buffers that fixed functions read and write for a draw or a dispatch. */
final class DrawInputs {
    static final AccessSite PARAMETERS =
            site("the indirect parameters", VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, AccessType.INDIRECT_COMMAND_READ);
    static final AccessSite CONDITION = site(
            "the condition", VK_PIPELINE_STAGE_CONDITIONAL_RENDERING_BIT_EXT, AccessType.CONDITIONAL_RENDERING_READ);

    private static final AccessSite INDICES =
            site("the index buffer", VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, AccessType.INDEX_READ);
    private static final AccessSite CAPTURE = AccessSite.ofFixedFunction(
            "transform feedback",
            "a capture of vertices",
            VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT,
            AccessType.TRANSFORM_FEEDBACK_WRITE,
            AccessSite.Order.NONE);

    /** A transform feedback, how far its buffers have been followed, and its latest draw. */
    private static final class Capture {
        final Execution execution;
        final Feedback feedback;
        final long[] followed = new long[FeedbackLayout.BUFFERS];

        @Nullable
        Footprints footprints;

        @Nullable
        Work work;

        Capture(Execution execution, Feedback feedback) {
            this.execution = execution;
            this.feedback = feedback;
            Arrays.setAll(followed, feedback::position);
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isActive() {
            return execution.streams().feedback() == feedback;
        }
    }

    private final Allocations allocations;
    private final List<Capture> captures = new ArrayList<>();

    DrawInputs(Allocations allocations) {
        this.allocations = allocations;
    }

    private static AccessSite site(String place, long stages, AccessType type) {
        return AccessSite.ofFixedFunction(place, "a read of " + place, stages, type, AccessSite.Order.NONE);
    }

    /** Follows a read whose bytes all steer the command, so that none may be unwritten. */
    void read(AccessSite site, long address, long bytes, Footprints footprints, Work work) {
        ShadowMemory.Unwritten unwritten = footprints.of(site).add(address, bytes, work)
                ? allocations.memory.firstUnwritten(address, bytes)
                : null;
        if (unwritten != null) {
            work.report(
                    new FaultSite(Category.UNINITIALISED, site.place(), site.place() + ResourceNames.named(address)),
                    0,
                    ResourceNames.place(unwritten.address()) + " is read, which " + unwritten.cause());
        }
    }

    void draw(Draw draw, CommandShadow shadow, Footprints footprints, Work work) {
        Indices indices = draw.indices();
        if (indices != null) {
            long first = Math.min(Integer.toUnsignedLong(draw.first()) * indices.width(), indices.size());
            long bytes = Math.min(Integer.toUnsignedLong(draw.count()) * indices.width(), indices.size() - first);
            read(INDICES, indices.address() + first, bytes, footprints, work);
        }
        List<VertexAttribute> attributes = draw.state().attributes();
        shadow.attributes = new CommandShadow.Attribute[attributes.isEmpty() ? 0 : Ports.MAX_ATTRIBUTES];
        for (VertexAttribute whole : attributes) {
            for (VertexAttribute attribute : whole.parts()) {
                if (attribute.binding() < draw.buffers().size() && attribute.location() < Ports.MAX_ATTRIBUTES) {
                    VertexBuffer buffer = draw.buffers().get(attribute.binding());
                    long offset = Integer.toUnsignedLong(attribute.offset());
                    shadow.attributes[attribute.location()] = new CommandShadow.Attribute(
                            buffer.address() + offset,
                            buffer.size() - offset,
                            Integer.toUnsignedLong(buffer.stride()),
                            attribute.format().bytes(),
                            attribute.divisor(),
                            draw.firstInstance());
                }
            }
        }
    }

    void beginCapture(Execution execution) {
        captures.add(new Capture(
                execution, Objects.requireNonNull(execution.streams().feedback())));
    }

    /** Notes a draw, and returns whether transform feedback captures it. */
    boolean capture(Footprints footprints, Work work) {
        Capture last = captures.isEmpty() ? null : captures.getLast();
        if (last == null || !last.isActive()) {
            return false;
        }
        last.footprints = footprints;
        last.work = work;
        return true;
    }

    /** Gives what has been captured since the last call to the latest draw. The draws must have ended. */
    void settle() {
        for (Capture capture : captures) {
            Footprints footprints = capture.footprints;
            Work work = capture.work;
            for (int i = 0; footprints != null && work != null && i < FeedbackLayout.BUFFERS; i++) {
                long address = capture.feedback.address(i) + capture.followed[i];
                long bytes = capture.feedback.position(i) - capture.followed[i];
                footprints.of(CAPTURE).add(address, bytes, work);
                allocations.memory.written(address, bytes);
                allocations.aliases.access(null, address, bytes, true);
                capture.followed[i] += bytes;
            }
            capture.footprints = null;
        }
        captures.removeIf(capture -> !capture.isActive());
    }
}
