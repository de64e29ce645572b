package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Pass.Phase;
import org.jspecify.annotations.Nullable;

/**
 * Follows submitted commands, and cuts them into {@link Action}s. It leaves out barriers and events, since a replay waits
 * for each action. It also leaves out queries, whose results no two drivers need share.
 */
final class CommandStream {
    private static final Pattern STATE = Pattern.compile("vkCmd(Bind|Push|Set(?!Event|DeviceMask)).*");
    private static final Pattern TRANSFER =
            Pattern.compile("vkCmd(Copy(Buffer|Image)|Blit|Resolve|Clear|Fill|Update).*");

    /** A call replaces an earlier one of its name that has the same values for these parameters. */
    private static final Pattern SELECTOR = Pattern.compile(
            "pipelineBindPoint|set|first[A-Z].*|(descriptorSet|binding|viewport|scissor|attachment)Count|faceMask"
                    + "|stageFlags|pStages");

    private final Catalogue catalogue;
    private final RenderPasses renderPasses;
    private final Resources resources;
    private final FeedbackCounters feedback;
    private final Map<List<Object>, Structure> state = new LinkedHashMap<>();
    private final Deque<String> labels = new ArrayDeque<>();
    private final Map<Kind, Integer> inFrame = new EnumMap<>(Kind.class);
    private final Map<Kind, Long> inAll = new EnumMap<>(Kind.class);
    private final Deque<Action> ready = new ArrayDeque<>();
    private @Nullable Pass pass;
    private @Nullable Structure condition;
    private int frame = 1;

    CommandStream(Catalogue catalogue, RenderPasses renderPasses, Resources resources, FeedbackCounters feedback) {
        this.catalogue = catalogue;
        this.renderPasses = renderPasses;
        this.resources = resources;
        this.feedback = feedback;
    }

    void endFrame() {
        frame++;
        inFrame.clear();
    }

    /** Takes the oldest action that has not been taken. */
    @Nullable
    Action poll() {
        return ready.poll();
    }

    void follow(Structure call) {
        String name = call.name().replaceFirst("2$", "");
        switch (name) {
            case "vkBeginCommandBuffer" -> state.clear();
            case "vkCmdBeginRenderPass" -> begin(call, renderPasses.new Subpass(call.get("pRenderPassBegin"), 0));
            case "vkCmdBeginRendering" -> begin(call, new DynamicPass(call.get("pRenderingInfo")));
            case "vkCmdNextSubpass" -> begin(call, ((RenderPasses.Subpass) end(call)).next());
            case "vkCmdEndRenderPass", "vkCmdEndRendering" -> end(call);
            case "vkCmdBeginConditionalRenderingEXT" -> condition = call;
            case "vkCmdEndConditionalRenderingEXT" -> condition = null;
            case "vkCmdBeginTransformFeedbackEXT" -> feedback.begin(call);
            case "vkCmdEndTransformFeedbackEXT" -> feedback.end(call);
            case "vkCmdBeginDebugUtilsLabelEXT", "vkQueueBeginDebugUtilsLabelEXT" ->
                labels.add(call.get("pLabelInfo").text("pLabelName"));
            case "vkCmdEndDebugUtilsLabelEXT", "vkQueueEndDebugUtilsLabelEXT" -> labels.pollLast();
            case "vkCmdCopyQueryPoolResults" -> answerQueries(call);
            default -> {
                if (STATE.matcher(name).matches()) {
                    olderForms(call).forEach(this::keep);
                } else if (name.startsWith("vkCmdDraw")) {
                    add(Kind.DRAW, call, Phase.DRAW);
                } else if (name.startsWith("vkCmdDispatch")) {
                    add(Kind.DISPATCH, call, Phase.DRAW);
                } else if (TRANSFER.matcher(name).matches()) {
                    add(Kind.TRANSFER, call, Phase.DRAW);
                }
            }
        }
    }

    private void begin(Structure call, Pass next) {
        pass = next;
        if (next.attachments().stream().anyMatch(Pass.Attachment::isCleared)) {
            add(Kind.TRANSFER, call, Phase.CLEAR);
        }
    }

    private Pass end(Structure call) {
        Pass ended = Objects.requireNonNull(pass);
        if (ended.attachments().stream().anyMatch(each -> each.resolved() != 0)) {
            add(Kind.TRANSFER, call, Phase.RESOLVE);
        }
        pass = null;
        return ended;
    }

    private void add(Kind kind, Structure call, Phase phase) {
        List<Structure> before = new ArrayList<>(kind == Kind.TRANSFER ? List.of() : state.values());
        List<Structure> after = new ArrayList<>();
        if (condition != null && (kind != Kind.TRANSFER || call.name().equals("vkCmdClearAttachments"))) {
            before.add(condition);
            after.add(Structure.of("vkCmdEndConditionalRenderingEXT"));
        }
        if (kind == Kind.DRAW) {
            feedback.enclose(before, after);
        }
        ready.add(new Action(
                kind,
                frame,
                inFrame.merge(kind, 1, Integer::sum),
                inAll.merge(kind, 1L, Long::sum),
                call,
                pass,
                phase,
                before,
                after,
                List.copyOf(labels)));
    }

    /** Every query counts one, so that what is drawn on its condition is compared. */
    private void answerQueries(Structure call) {
        byte[] one = new byte[(call.integer("flags") & VK_QUERY_RESULT_64_BIT) == 0 ? Integer.BYTES : Long.BYTES];
        one[0] = 1;
        for (int i = 0; i < call.integer("queryCount"); i++) {
            long offset = call.number("dstOffset") + i * call.number("stride");
            resources.write(new Part.Bytes(call.number("dstBuffer"), offset, one.length), one);
        }
    }

    private void keep(Structure call) {
        List<Object> key = new ArrayList<>(List.of(call.name()));
        for (String parameter : call.layout.members().keySet()) {
            if (SELECTOR.matcher(parameter).matches()) {
                key.addAll(List.of(call.number(parameter), call.data(parameter)));
            }
        }
        if (call.name().equals("vkCmdPushConstants")) {
            key.addAll(List.of(call.number("offset"), call.number("size")));
        }
        for (Structure write : call.list("pDescriptorWrites")) {
            Stream.of("dstBinding", "dstArrayElement", "descriptorCount").forEach(each -> key.add(write.number(each)));
        }
        state.remove(key);
        state.put(key, call);
    }

    /** Rewrites the calls that take a template or a structure, so that the rest of the replay knows one form of each. */
    private List<Structure> olderForms(Structure call) {
        Structure arguments =
                switch (call.name()) {
                    case "vkCmdBindDescriptorSets2",
                            "vkCmdPushConstants2",
                            "vkCmdPushDescriptorSet2",
                            "vkCmdPushDescriptorSetWithTemplate2" ->
                        call.get(Target.subject(call)).as(call.name().replaceFirst("2$", ""));
                    default -> call;
                };
        if (arguments.name().equals("vkCmdPushDescriptorSetWithTemplate")) {
            long template = arguments.number("descriptorUpdateTemplate");
            return List.of(arguments
                    .as("vkCmdPushDescriptorSet")
                    .with("pipelineBindPoint", catalogue.info(template).number("pipelineBindPoint"))
                    .with("pDescriptorWrites", catalogue.writes(template, 0, arguments.data("pData"))));
        }
        if (!arguments.declares("pipelineBindPoint") || !arguments.on("stageFlags")) {
            return List.of(arguments);
        }
        int stages = arguments.integer("stageFlags");
        return Stream.of(VK_PIPELINE_BIND_POINT_GRAPHICS, VK_PIPELINE_BIND_POINT_COMPUTE)
                .filter(point -> (stages
                                & (point == VK_PIPELINE_BIND_POINT_COMPUTE
                                        ? VK_SHADER_STAGE_COMPUTE_BIT
                                        : ~VK_SHADER_STAGE_COMPUTE_BIT))
                        != 0)
                .map(point -> arguments.with("pipelineBindPoint", point))
                .toList();
    }
}
