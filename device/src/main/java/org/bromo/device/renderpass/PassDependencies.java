package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_STENCIL_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_UNDEFINED;
import static org.lwjgl.vulkan.VK10.VK_SUBPASS_EXTERNAL;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.device.hazards.Barrier;
import org.bromo.device.hazards.BarrierReader;
import org.bromo.device.hazards.Stages;
import org.bromo.device.queue.Note;
import org.bromo.device.resources.ImageView;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkAttachmentDescription;
import org.bromo.device.structs.VkAttachmentDescriptionStencilLayout;
import org.bromo.device.structs.VkAttachmentReference;
import org.bromo.device.structs.VkAttachmentReference2;
import org.bromo.device.structs.VkMemoryBarrier2;
import org.bromo.device.structs.VkRenderPassCreateInfo;
import org.bromo.device.structs.VkRenderPassCreateInfo2;
import org.bromo.device.structs.VkSubpassDependency;
import org.bromo.device.structs.VkSubpassDependency2;
import org.bromo.device.structs.VkSubpassDescription;
import org.bromo.device.structs.VkSubpassDescription2;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/** What a render pass says about order and layouts. Only the sanitizer needs it, and so it is read only for that. */
final class PassDependencies {
    private static final long ATTACHMENT_WRITES =
            VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;

    /** The two dependencies that Vulkan implies around a pass's transitions (Vulkan, "Render Pass Creation"). */
    private static final Barrier IMPLIED_FIRST = new Barrier(
            0,
            0,
            Stages.ALL,
            ATTACHMENT_WRITES
                    | VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT
                    | VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT
                    | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT);

    private static final Barrier IMPLIED_LAST = new Barrier(Stages.ALL, ATTACHMENT_WRITES, 0, 0);

    private record Dependency(int target, Barrier barrier) {}

    /** An attachment's layouts. Separate ones for stencil are not read, and count as a transition that keeps it. */
    private record Layouts(int first, int last, boolean hasStencilLayouts) {}

    private final List<Dependency> dependencies = new ArrayList<>();
    private final List<Layouts> layouts = new ArrayList<>();

    /** The layout of each attachment in the first subpass that names it, and in the last. */
    private final Map<Integer, Integer> firstUses = new HashMap<>();

    private final Map<Integer, Integer> lastUses = new HashMap<>();

    PassDependencies(VkRenderPassCreateInfo info) {
        for (int i = 0; i < info.attachmentCount(); i++) {
            layouts.add(new Layouts(
                    info.pAttachments(i).initialLayout(), info.pAttachments(i).finalLayout(), false));
        }
        for (int i = 0; i < info.subpassCount(); i++) {
            VkSubpassDescription subpass = info.pSubpasses(i);
            use(subpass.pInputAttachments(), subpass.inputAttachmentCount());
            use(subpass.pColorAttachments(), subpass.colorAttachmentCount());
            use(subpass.pResolveAttachments(), subpass.colorAttachmentCount());
            use(subpass.pDepthStencilAttachment(), 1);
        }
        for (int i = 0; i < info.dependencyCount(); i++) {
            add(info.pDependencies(i), null);
        }
    }

    PassDependencies(VkRenderPassCreateInfo2 info) {
        for (int i = 0; i < info.attachmentCount(); i++) {
            VkAttachmentDescription each =
                    new VkAttachmentDescription(info.pAttachments(i).afterHeader());
            boolean separate = VkAttachmentDescriptionStencilLayout.find(info.pAttachments(i)) != null;
            layouts.add(new Layouts(each.initialLayout(), each.finalLayout(), separate));
        }
        for (int i = 0; i < info.subpassCount(); i++) {
            VkSubpassDescription2 subpass = info.pSubpasses(i);
            use(subpass.pInputAttachments(), subpass.inputAttachmentCount());
            use(subpass.pColorAttachments(), subpass.colorAttachmentCount());
            use(subpass.pResolveAttachments(), subpass.colorAttachmentCount());
            use(subpass.pDepthStencilAttachment(), 1);
        }
        for (int i = 0; i < info.dependencyCount(); i++) {
            VkSubpassDependency2 each = info.pDependencies(i);
            add(new VkSubpassDependency(each.afterHeader()), VkMemoryBarrier2.find(each));
        }
    }

    private void use(Struct references, int count) {
        for (int i = 0; !references.isNull() && i < count; i++) {
            VkAttachmentReference each = references instanceof VkAttachmentReference old
                    ? old.at(i)
                    : new VkAttachmentReference(
                            ((VkAttachmentReference2) references).at(i).afterHeader());
            firstUses.putIfAbsent(each.attachment(), each.layout());
            lastUses.put(each.attachment(), each.layout());
        }
    }

    /** A subpass's dependency on itself only allows pipeline barriers. */
    private void add(VkSubpassDependency each, @Nullable VkMemoryBarrier2 masks) {
        if (each.srcSubpass() != each.dstSubpass()) {
            Barrier barrier = masks != null
                    ? BarrierReader.read(masks)
                    : BarrierReader.masks(
                            each.srcStageMask(), each.srcAccessMask(), each.dstStageMask(), each.dstAccessMask());
            dependencies.add(new Dependency(each.dstSubpass(), barrier));
        }
    }

    /**
     * Returns the notes that precede a subpass, or with {@code VK_SUBPASS_EXTERNAL} follow the pass. A dependency is taken
     * as a pipeline barrier before its destination, which orders more than it promises.
     */
    List<Note> before(int subpass, List<ImageView> views) {
        List<Note> notes = new ArrayList<>();
        List<Barrier> barriers = new ArrayList<>();
        dependencies.stream().filter(each -> each.target == subpass).forEach(each -> barriers.add(each.barrier));
        for (int i = 0; subpass <= 0 && i < views.size(); i++) {
            Layouts own = layouts.get(i);
            ImageView view = views.get(i);
            if (subpass == VK_SUBPASS_EXTERNAL) {
                if (own.hasStencilLayouts || !Objects.equals(lastUses.get(i), own.last)) {
                    barriers.add(IMPLIED_LAST.limitedTo(surfaces(view, -1)));
                }
                continue;
            }
            Barrier implied = IMPLIED_FIRST.limitedTo(surfaces(view, -1));
            boolean changes = own.hasStencilLayouts || !Objects.equals(firstUses.get(i), own.first);
            barriers.add(changes ? implied.aroundTransitionOf(view.image()) : implied);
            if (own.first == VK_IMAGE_LAYOUT_UNDEFINED) {
                int aspects = own.hasStencilLayouts ? ~VK_IMAGE_ASPECT_STENCIL_BIT : -1;
                notes.add(
                        new Note.UndefinedLayout(new Barrier.Transition(view.image(), surfaces(view, aspects), true)));
            }
        }
        notes.add(new Note.Dependency(barriers, List.of(), false));
        return notes;
    }

    private static List<Surface> surfaces(ImageView view, int aspects) {
        List<Surface> surfaces = new ArrayList<>();
        for (int rest = aspects & view.format().aspects(); rest != 0; rest &= rest - 1) {
            surfaces.add(view.surface(Integer.lowestOneBit(rest)));
        }
        return surfaces;
    }
}
