package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.bromo.pipeline.format.Format;
import org.bromo.tools.replay.Pass.Phase;
import org.jspecify.annotations.Nullable;

/** Makes a render pass of its own for each subpass of the program's, and for each {@link Pass.Phase} of it. */
final class RenderPasses {
    private static final String MULTIVIEW = "VkRenderPassMultiviewCreateInfo";

    private final Target target;
    private final Catalogue catalogue;
    private final Map<Variant, Long> variants = new HashMap<>();
    private final List<Long> framebuffers = new ArrayList<>();

    private record Variant(long renderPass, int subpass, Phase phase) {}

    RenderPasses(Target target, Catalogue catalogue) {
        this.target = target;
        this.catalogue = catalogue;
    }

    /** The phases of one subpass are compatible, so its pipelines and its framebuffer serve them all. */
    long variant(long renderPass, int subpass, Phase phase) {
        return variants.computeIfAbsent(new Variant(renderPass, subpass, phase), key -> {
            Structure info = describe(key);
            String command = info.name().endsWith("2") ? "vkCreateRenderPass2" : "vkCreateRenderPass";
            return target.create(command, info, target.newHandle());
        });
    }

    private Structure describe(Variant key) {
        Structure info = catalogue.info(key.renderPass);
        Structure subpass = info.list("pSubpasses").get(key.subpass).with("preserveAttachmentCount", 0);
        if (key.phase != Phase.RESOLVE) {
            subpass = subpass.with("pResolveAttachments", null).with("pNext", null);
        }
        List<Structure> attachments = new ArrayList<>();
        for (Structure attachment : info.list("pAttachments")) {
            boolean loads = key.phase == Phase.CLEAR && isFirstUse(info, key.subpass, attachments.size());
            for (String operation : List.of("loadOp", "stencilLoadOp")) {
                boolean clears = loads && attachment.integer(operation) == VK_ATTACHMENT_LOAD_OP_CLEAR;
                attachment =
                        attachment.with(operation, clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD);
            }
            attachments.add(attachment
                    .with("storeOp", VK_ATTACHMENT_STORE_OP_STORE)
                    .with("stencilStoreOp", VK_ATTACHMENT_STORE_OP_STORE));
        }
        Structure views = info.chained(MULTIVIEW)
                .filter(link -> link.on("subpassCount"))
                .map(link -> Arrays.copyOfRange(link.data("pViewMasks").array(), 4 * key.subpass, 4 * key.subpass + 4))
                .map(mask -> Structure.of(MULTIVIEW).with("pViewMasks", mask))
                .orElse(null);
        return info.with("pNext", views)
                .with("pAttachments", attachments)
                .with("pSubpasses", List.of(subpass))
                .with("dependencyCount", 0)
                .with("correlatedViewMaskCount", 0);
    }

    private static boolean isFirstUse(Structure info, int subpass, int attachment) {
        return info.list("pSubpasses").subList(0, subpass).stream()
                .flatMap(earlier -> Stream.of(
                                "pInputAttachments",
                                "pColorAttachments",
                                "pResolveAttachments",
                                "pDepthStencilAttachment")
                        .flatMap(member -> earlier.list(member).stream()))
                .noneMatch(reference -> reference.integer("attachment") == attachment);
    }

    /** Destroys the framebuffers of the subpasses that have run. */
    void release() {
        framebuffers.forEach(each -> target.destroy("vkDestroyFramebuffer", each));
        framebuffers.clear();
    }

    void destroyAll() {
        release();
        variants.values().forEach(each -> target.destroy("vkDestroyRenderPass", each));
    }

    /** One subpass of the render pass that a {@code VkRenderPassBeginInfo} began. */
    final class Subpass implements Pass {
        private final Structure begin;
        private final int index;
        private final Structure info;
        private final Structure framebuffer;
        private final long[] views;
        private long own;

        Subpass(Structure begin, int index) {
            this.begin = begin;
            this.index = index;
            info = catalogue.info(begin.number("renderPass"));
            framebuffer = catalogue.info(begin.number("framebuffer"));
            views = begin.chained("VkRenderPassAttachmentBeginInfo")
                    .filter(link -> link.on("attachmentCount"))
                    .orElse(framebuffer)
                    .handles("pAttachments");
        }

        Subpass next() {
            return new Subpass(begin, index + 1);
        }

        private Structure subpass() {
            return info.list("pSubpasses").get(index);
        }

        @Override
        public List<Attachment> attachments() {
            List<Attachment> all = new ArrayList<>();
            List<Structure> colours = subpass().list("pColorAttachments");
            List<Structure> resolves = subpass().list("pResolveAttachments");
            for (int i = 0; i < colours.size(); i++) {
                add(all, VK_IMAGE_ASPECT_COLOR_BIT, i, colours.get(i), i < resolves.size() ? resolves.get(i) : null);
            }
            Structure resolve = subpass()
                    .chained("VkSubpassDescriptionDepthStencilResolve")
                    .flatMap(link ->
                            link.list("pDepthStencilResolveAttachment").stream().findFirst())
                    .orElse(null);
            for (Structure reference : subpass().list("pDepthStencilAttachment")) {
                add(all, VK_IMAGE_ASPECT_DEPTH_BIT, 0, reference, resolve);
                add(all, VK_IMAGE_ASPECT_STENCIL_BIT, 0, reference, resolve);
            }
            return all;
        }

        private void add(List<Attachment> all, int aspect, int location, Structure use, @Nullable Structure resolve) {
            int number = use.integer("attachment");
            if (number == VK_ATTACHMENT_UNUSED) {
                return;
            }
            Structure description = info.list("pAttachments").get(number);
            int aspects = Objects.requireNonNull(Format.of(description.integer("format")))
                    .aspects();
            int load = description.integer(aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? "stencilLoadOp" : "loadOp");
            int resolved = resolve == null ? VK_ATTACHMENT_UNUSED : resolve.integer("attachment");
            if ((aspects & aspect) != 0) {
                all.add(new Attachment(
                        aspect,
                        location,
                        views[number],
                        load == VK_ATTACHMENT_LOAD_OP_CLEAR && isFirstUse(info, index, number),
                        resolved == VK_ATTACHMENT_UNUSED ? 0 : views[resolved]));
            }
        }

        @Override
        public Structure area() {
            return begin.get("renderArea");
        }

        @Override
        public boolean isLayered() {
            return framebuffer.integer("layers") > 1
                    || subpass().on("viewMask")
                    || info.chained(MULTIVIEW)
                            .filter(link -> link.on("subpassCount"))
                            .isPresent();
        }

        @Override
        public Structure begin(Phase phase, Structure area) {
            long renderPass = variant(begin.number("renderPass"), index, phase);
            if (own == 0) {
                Structure plain = framebuffer
                        .with("pNext", null)
                        .with("flags", 0)
                        .with("renderPass", renderPass)
                        .with("pAttachments", views);
                own = target.create("vkCreateFramebuffer", plain, target.newHandle());
                framebuffers.add(own);
            }
            return Structure.of("vkCmdBeginRenderPass")
                    .with(
                            "pRenderPassBegin",
                            begin.with("pNext", null)
                                    .with("renderPass", renderPass)
                                    .with("framebuffer", own)
                                    .with("renderArea", area));
        }

        @Override
        public Structure end() {
            return Structure.of("vkCmdEndRenderPass");
        }
    }
}
