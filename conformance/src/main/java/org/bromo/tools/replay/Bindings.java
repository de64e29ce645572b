package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bromo.tools.shaderc.SourceStage;

/** The shaders, descriptors, buffers and fixed-function state that a draw or a dispatch uses. */
public final class Bindings {
    private final Action action;
    private final Catalogue catalogue;
    private final int bindPoint;
    private final Map<Integer, Structure> stages = new TreeMap<>();
    private final Map<Integer, BoundSet> sets = new HashMap<>();
    private final Map<Integer, BufferBinding> vertexBuffers = new HashMap<>();
    private final Map<Integer, BufferBinding> feedbackBuffers = new TreeMap<>();
    private byte[] pushConstants = new byte[0];
    private Structure indexBuffer = Structure.of("vkCmdBindIndexBuffer");
    private long pipeline;

    /** A set and the dynamic offsets of the call that bound it, of which its own begin at {@code first}. */
    @SuppressWarnings("ArrayRecordComponent")
    private record BoundSet(DescriptorSet set, int[] offsets, int first, boolean isPushed) {}

    /** A size or a stride is negative where the call gave none. */
    public record BufferBinding(long buffer, long offset, long size, long stride) {}

    /** One stage's shader. The specialisation is a {@code VkSpecializationInfo}. */
    public record Shader(SourceStage stage, Structure module, String entryPoint, Structure specialisation) {
        public int[] words() {
            return module.integers("pCode");
        }
    }

    public Bindings(Action action, Catalogue catalogue) {
        this.action = action;
        this.catalogue = catalogue;
        boolean computes = action.kind() == Action.Kind.DISPATCH;
        bindPoint = computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
        action.state().stream()
                .filter(call -> !call.declares("pipelineBindPoint") || call.integer("pipelineBindPoint") == bindPoint)
                .forEach(this::follow);
        stages.keySet().removeIf(stage -> computes != (stage == VK_SHADER_STAGE_COMPUTE_BIT));
    }

    private void follow(Structure call) {
        switch (call.name()) {
            case "vkCmdBindPipeline" -> {
                pipeline = call.number("pipeline");
                stages.clear();
                pipelineParts().stream()
                        .flatMap(part -> Stream.concat(part.list("pStages").stream(), part.list("stage").stream()))
                        .forEach(stage -> stages.put(stage.integer("stage"), stage));
            }
            case "vkCmdBindShadersEXT" -> bindShaders(call);
            case "vkCmdBindDescriptorSets" -> bindSets(call);
            case "vkCmdPushDescriptorSet" -> push(call);
            case "vkCmdPushConstants" -> {
                int end = call.integer("offset") + call.integer("size");
                pushConstants = Arrays.copyOf(pushConstants, Math.max(end, pushConstants.length));
                call.data("pValues").get(pushConstants, call.integer("offset"), call.integer("size"));
            }
            case "vkCmdBindVertexBuffers", "vkCmdBindVertexBuffers2" -> bindBuffers(call, vertexBuffers);
            case "vkCmdBindTransformFeedbackBuffersEXT" -> bindBuffers(call, feedbackBuffers);
            case "vkCmdBindIndexBuffer", "vkCmdBindIndexBuffer2" -> indexBuffer = call;
            default -> {}
        }
    }

    private void bindShaders(Structure call) {
        int[] bits = call.integers("pStages");
        long[] shaders = call.handles("pShaders");
        for (int i = 0; i < bits.length; i++) {
            if ((bits[i] == VK_SHADER_STAGE_COMPUTE_BIT) == (bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)) {
                pipeline = 0;
                stages.remove(bits[i]);
                if (i < shaders.length && shaders[i] != 0) {
                    stages.put(bits[i], catalogue.info(shaders[i]));
                }
            }
        }
    }

    private void bindSets(Structure call) {
        int number = call.integer("firstSet");
        int first = 0;
        for (long handle : call.handles("pDescriptorSets")) {
            DescriptorSet set = catalogue.set(handle);
            if (set != null) {
                sets.put(number, new BoundSet(set, call.integers("pDynamicOffsets"), first, false));
                first += set.dynamicBefore(Integer.MAX_VALUE);
            }
            number++;
        }
    }

    private void push(Structure call) {
        int number = call.integer("set");
        BoundSet bound = sets.get(number);
        if (bound == null || !bound.isPushed) {
            long layout = catalogue.info(call.number("layout")).handles("pSetLayouts")[number];
            bound = new BoundSet(new DescriptorSet(catalogue.info(layout)), new int[0], 0, true);
            sets.put(number, bound);
        }
        call.list("pDescriptorWrites").forEach(bound.set::write);
    }

    private static void bindBuffers(Structure call, Map<Integer, BufferBinding> bound) {
        long[] buffers = call.handles("pBuffers");
        for (int i = 0; i < buffers.length; i++) {
            bound.put(
                    call.integer("firstBinding") + i,
                    new BufferBinding(
                            buffers[i],
                            element(call, "pOffsets", i),
                            element(call, "pSizes", i),
                            element(call, "pStrides", i)));
        }
    }

    private static long element(Structure call, String array, int index) {
        ByteBuffer values = call.data(array);
        return values.hasRemaining() ? values.getLong(Long.BYTES * index) : -1;
    }

    /** Returns what the pipeline and each of its libraries were created with. */
    private List<Structure> pipelineParts() {
        List<Structure> parts = new ArrayList<>(pipeline == 0 ? List.of() : List.of(catalogue.info(pipeline)));
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).chained("VkPipelineLibraryCreateInfoKHR").stream()
                    .flatMapToLong(link -> Arrays.stream(link.handles("pLibraries")))
                    .forEach(library -> parts.add(catalogue.info(library)));
        }
        return parts;
    }

    public String pipelineName() {
        return pipeline == 0 ? "shader objects" : catalogue.name(pipeline);
    }

    public List<Shader> shaders() {
        List<Shader> shaders = new ArrayList<>();
        for (SourceStage kind : SourceStage.values()) {
            Structure stage = stages.get(kind.vulkanBit());
            if (stage != null) {
                Structure module = stage.on("module")
                        ? catalogue.info(stage.number("module"))
                        : stage.chained("VkShaderModuleCreateInfo").orElse(stage);
                shaders.add(new Shader(kind, module, stage.text("pName"), stage.get("pSpecializationInfo")));
            }
        }
        return shaders;
    }

    public Structure state() {
        return FixedState.of(pipelineParts(), action.state());
    }

    /** Returns the written descriptors of a binding, by their indices in its array. */
    public SortedMap<Integer, Descriptor> descriptors(int set, int binding) {
        BoundSet bound = sets.get(set);
        return bound == null ? new TreeMap<>() : bound.set.read(binding, bound.offsets, bound.first);
    }

    public byte[] pushConstants() {
        return pushConstants.clone();
    }

    public Optional<BufferBinding> vertexBuffer(int binding) {
        return Optional.ofNullable(vertexBuffers.get(binding)).filter(each -> each.buffer != 0);
    }

    /** Returns the buffers that transform feedback writes, if it is active. */
    Map<Integer, BufferBinding> feedbackBuffers() {
        return action.after().stream().anyMatch(call -> call.declares("pCounterBuffers")) ? feedbackBuffers : Map.of();
    }

    /** Returns the call that bound the index buffer. */
    public Structure indexBuffer() {
        return indexBuffer;
    }
}
