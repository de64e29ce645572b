package org.bromo.device.sanitizer;

import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;

import java.util.IdentityHashMap;
import java.util.List;
import org.bromo.device.hazards.Stages;
import org.bromo.device.renderpass.Layers;
import org.bromo.device.renderpass.TileTasks;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;
import org.bromo.pipeline.shadow.ColorShadow;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.Footprints;
import org.bromo.pipeline.shadow.ShadowMemory;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * Follows the attachments of one rendering. For hazards a draw touches its whole scissor. So it does for the contents of
 * depth and stencil, while fragment shaders mark their colours sample by sample.
 */
final class RenderingShadow {
    private static final long OUTPUT = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;

    private static final AccessSite BLENDING =
            site("blending", "a read of a colour attachment", OUTPUT, AccessType.COLOR_ATTACHMENT_READ);
    private static final AccessSite COLOR =
            site("a colour attachment", "a write to a colour attachment", OUTPUT, AccessType.COLOR_ATTACHMENT_WRITE);
    private static final AccessSite TEST = site(
            "the depth and stencil tests",
            "a read of their attachment",
            Stages.FRAGMENT_TESTS,
            AccessType.DEPTH_STENCIL_ATTACHMENT_READ);
    private static final AccessSite DEPTH = site(
            "a depth or stencil attachment",
            "a write to a depth or stencil attachment",
            Stages.FRAGMENT_TESTS,
            AccessType.DEPTH_STENCIL_ATTACHMENT_WRITE);
    private static final AccessSite DEPTH_RESOLVE = site(
            "a depth or stencil attachment", "a resolve", OUTPUT | Stages.FRAGMENT_TESTS, AccessType.DEPTH_RESOLVE);

    /** What is known of one attachment. */
    private final class Attachment {
        final Surface surface;
        final ColorShadow.Pages pages;

        /** The latest rectangles that have been read and written, and the stretches in which that was. */
        final @Nullable Rect[] touched = new Rect[2];

        final @Nullable Footprints[] stretches = new Footprints[2];

        @Nullable
        Rect defined;

        Attachment(Surface surface) {
            this.surface = surface;
            pages = new ColorShadow.Pages(memory, surface.address(), surface.bytes());
        }

        @SuppressWarnings("ReferenceEquality")
        void touch(AccessSite site, Rect area, Footprints footprints, Work work) {
            int kind = site.type().writes() ? 1 : 0;
            if (stretches[kind] != footprints || !area.equals(touched[kind])) {
                stretches[kind] = footprints;
                touched[kind] = area;
                parts(surface, area).forEach(part -> follow(site, part, footprints, work));
            }
        }
    }

    private final ShadowMemory memory;
    private final RenderTarget target;
    private final List<ImageView> views;
    private final IdentityHashMap<Surface, Attachment> attachments = new IdentityHashMap<>();

    RenderingShadow(Allocations allocations, RenderTarget target, List<ImageView> views) {
        memory = allocations.memory;
        this.target = target;
        this.views = views;
        for (ImageView view : views) {
            Surface surface = view.surface(Integer.lowestOneBit(view.format().aspects()));
            allocations.aliases.access(view.image(), surface.address(), surface.bytes(), true);
        }
    }

    private static AccessSite site(String place, String action, long stages, AccessType type) {
        return AccessSite.ofFixedFunction(place, action, stages, type, AccessSite.Order.RASTERIZATION);
    }

    private Attachment attachment(Surface surface) {
        return attachments.computeIfAbsent(surface, Attachment::new);
    }

    private List<Surface> parts(Surface surface, Rect area) {
        return Layers.of(0, target.layers(), target.viewMask()).parts(surface, area);
    }

    /** The images that stand in for single-sampled attachments are the driver's own, and need no barriers. */
    private void follow(AccessSite site, Surface part, Footprints footprints, Work work) {
        if (views.stream()
                .map(ImageView::memory)
                .anyMatch(own -> Long.compareUnsigned(part.address() - own.address(), own.size()) < 0)) {
            Rows.touch(footprints.of(site), part, work);
        }
    }

    void clear(Rect area, TileTasks.ClearTile clear, Footprints footprints, Work work) {
        for (Surface part : clear.layers().parts(clear.surface(), area.intersect(target.area()))) {
            follow(part.format().isColor() ? COLOR : DEPTH, part, footprints, work);
            Rows.forEach(part, memory::written);
        }
    }

    void resolve(TileTasks.ResolveTile resolve, Footprints footprints, Work work) {
        List<Surface> sources = resolve.layers().parts(resolve.from(), target.area());
        List<Surface> parts = resolve.layers().parts(resolve.to(), target.area());
        for (int i = 0; i < Math.min(sources.size(), parts.size()); i++) {
            Surface part = parts.get(i).layers(0, sources.get(i).layers());
            follow(part.format().isColor() ? COLOR : DEPTH_RESOLVE, part, footprints, work);
            Rows.forEach(part, memory::written);
            Transfers.carryMarks(memory, sources.get(i).layers(0, part.layers()), part, new boolean[3]);
        }
    }

    /** Follows a draw that rasterizes, and gives its fragment shader the colour attachments. */
    void draw(DrawState state, CommandShadow shadow, Footprints footprints, Work work) {
        Rect area = state.viewports().size() == 1
                ? target.area().intersect(state.viewports().getFirst().scissor())
                : target.area();
        Blend blend = state.blend();
        shadow.colors = new ColorShadow[Ports.MAX_COLORS];
        int colors = state.shaders().has(Stage.FRAGMENT)
                ? Math.min(blend.attachments().size(), target.colors().size())
                : 0;
        for (int i = 0; i < colors; i++) {
            Surface surface = target.colors().get(i);
            int location = blend.locations().get(i);
            Blend.Attachment how = blend.attachments().get(i);
            if (surface != null && location >= 0 && location < Ports.MAX_COLORS && how.writeMask() != 0) {
                Attachment attachment = attachment(surface);
                ColorShadow.Blending blending = Attachments.blending(how, surface.format());
                shadow.colors[location] = new ColorShadow(surface, attachment.pages, blending);
                if (blending != ColorShadow.Blending.NONE) {
                    attachment.touch(BLENDING, area, footprints, work);
                }
                attachment.touch(COLOR, area, footprints, work);
            }
        }
        DepthStencil tests = state.depthStencil();
        Test test = new Test(state.shaders().iterator().next(), area, footprints, work);
        test(test, "the depth test", target.depth(), Attachments.readsDepth(tests), tests.writesDepth());
        test(
                test,
                "the stencil test",
                target.stencil(),
                Attachments.readsStencil(tests),
                Attachments.writesStencil(tests));
    }

    private record Test(Shader shader, Rect area, Footprints footprints, Work work) {}

    private void test(Test test, String place, @Nullable Surface surface, boolean reads, boolean writes) {
        if (surface == null || !(reads || writes)) {
            return;
        }
        Attachment attachment = attachment(surface);
        boolean unsure = attachment.pages.isMarked() && !test.area.equals(attachment.defined);
        if (reads) {
            attachment.touch(TEST, test.area, test.footprints, test.work);
            String cause = unsure ? whyAllUnwritten(parts(surface, test.area)) : null;
            if (cause != null) {
                test.work.report(
                        Category.UNINITIALISED,
                        test.shader,
                        place,
                        surface.address(),
                        "it reads an attachment that " + cause);
            }
        }
        if (writes) {
            attachment.touch(DEPTH, test.area, test.footprints, test.work);
            if (unsure) {
                parts(surface, test.area).forEach(part -> Rows.forEach(part, memory::written));
                attachment.defined = test.area;
            }
        }
    }

    /** It is not known which samples a draw tests, so it is at fault only if all of them are unwritten. */
    private @Nullable String whyAllUnwritten(List<Surface> parts) {
        String cause = null;
        for (Surface part : parts) {
            for (int layer = 0; layer < part.layers() && part.bytes() > 0; layer++) {
                for (int row = 0; row < part.height(); row++) {
                    cause = memory.whyUnwritten(Rows.address(part, row, layer, 0), Rows.rowBytes(part));
                    if (cause == null) {
                        return null;
                    }
                }
            }
        }
        return cause;
    }
}
