package org.bromo.tools.amber.runner;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.client.DescriptorInfo;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.DeviceImage;
import org.bromo.tools.client.HostBuffer;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.OffscreenTarget;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.Pipelines.Assembly;
import org.bromo.tools.client.Pipelines.Attribute;
import org.bromo.tools.client.RayPipeline;
import org.bromo.tools.client.ShaderStage;
import org.bromo.tools.client.StateValues;
import org.bromo.tools.shaderc.SourceStage;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.EXTIndexTypeUint8;
import org.lwjgl.vulkan.KHRRayTracingPipeline;
import org.lwjgl.vulkan.VkCommandBuffer;

/** A script's pipeline on a device. A graphics pipeline becomes one of Vulkan's for each way that it is drawn. */
final class LivePipeline {
    private static final Attribute AREA_POSITION = new Attribute(0, VK_FORMAT_R32G32_SFLOAT, 0, 8, false);

    private final LogicalDevice device;
    private final ScriptPipeline pipeline;
    private final Function<ScriptBuffer, BufferStorage> storage;
    private final List<ShaderStage> stages;
    private final List<BufferUse> uses;
    private final DescriptorSets bindings;
    private final int pushBytes;
    private final @Nullable OffscreenTarget target;
    private final LiveRays rays;

    /** The one Vulkan pipeline of a compute or a ray tracing pipeline. */
    private final long single;

    private final Map<Assembly, Long> graphics = new HashMap<>();
    private final float[] clearValues = {0, 0, 0, 0, 1, 0};
    private @Nullable HostBuffer areaVertices;

    LivePipeline(
            LogicalDevice device,
            ScriptPipeline pipeline,
            List<ShaderStage> stages,
            Function<ScriptBuffer, BufferStorage> storage,
            LiveRays rays) {
        this.rays = rays;
        this.device = device;
        this.pipeline = pipeline;
        this.stages = stages;
        this.storage = storage;
        uses = BufferUse.of(pipeline);
        pushBytes = pipeline.pushConstants().map(each -> (each.size() + 3) & ~3).orElse(0);
        List<DescriptorSets.Binding> bound = new ArrayList<>();
        pipeline.bindings().forEach((slot, each) -> {
            List<DescriptorInfo> descriptors = each.elements().stream()
                    .map(element -> element.structure() != null
                            ? new DescriptorInfo.Structure(
                                    rays.structure(element.structure()).handle())
                            : descriptor(device, each.type(), element, storage))
                    .toList();
            bound.add(new DescriptorSets.Binding(slot.set(), slot.binding(), each.type(), descriptors));
        });
        bindings = new DescriptorSets(device, bound, pushBytes);
        target = pipeline.isGraphics() ? new OffscreenTarget(device, attachments(pipeline, storage)) : null;
        single = pipeline.isGraphics()
                ? 0
                : named(
                        pipeline.rays().isPresent()
                                ? rays.create(pipeline, stages, bindings)
                                : Pipelines.compute(device, stages.getFirst(), bindings));
    }

    private long named(long handle) {
        device.name(VK_OBJECT_TYPE_PIPELINE, handle, pipeline.name());
        return handle;
    }

    private static List<OffscreenTarget.Attachment> attachments(
            ScriptPipeline pipeline, Function<ScriptBuffer, BufferStorage> storage) {
        List<OffscreenTarget.Attachment> attachments = new ArrayList<>();
        for (ScriptPipeline.Target each : pipeline.targets()) {
            // The nth resolve target belongs to the nth colour attachment, and those come first.
            ScriptPipeline.Target placed = each.role() == OffscreenTarget.Role.RESOLVE
                    ? pipeline.targets().get(each.location())
                    : each;
            DeviceImage image = storage.apply(each.buffer()).image();
            attachments.add(new OffscreenTarget.Attachment(each.role(), placed.location(), image, each.level()));
        }
        return attachments;
    }

    private static DescriptorInfo descriptor(
            LogicalDevice device,
            int type,
            ScriptPipeline.Element element,
            Function<ScriptBuffer, BufferStorage> storage) {
        StateValues settings = element.sampler();
        long sampler = settings == null ? 0 : DescriptorInfo.sampler(device, settings);
        ScriptBuffer buffer = element.buffer();
        if (buffer == null) {
            return new DescriptorInfo.Texture(0, sampler);
        }
        if (type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
            return new DescriptorInfo.Texture(storage.apply(buffer).image().shaderView(element.level()), sampler);
        }
        HostBuffer memory = storage.apply(buffer).buffer();
        if (type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
            return new DescriptorInfo.Texels(memory.view(device, buffer.type().format()));
        }
        return new DescriptorInfo.Range(
                memory.handle(), element.offset(), DeviceNeeds.range(element, buffer), element.dynamicOffset());
    }

    void run(ScriptCommand.OfPipeline command) {
        switch (command) {
            case ScriptCommand.SetClearValues set -> {
                for (int i = 0; i < set.values().size(); i++) {
                    clearValues[set.first() + i] = set.values().get(i);
                }
            }
            case ScriptCommand.Clear _ -> render(this::clear);
            case ScriptCommand.Dispatch dispatch ->
                submit(commands -> {
                    bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, single);
                    vkCmdDispatch(commands, dispatch.x(), dispatch.y(), dispatch.z());
                });
            case ScriptCommand.TraceRays trace ->
                submit(commands -> {
                    bind(commands, KHRRayTracingPipeline.VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, single);
                    RayPipeline.trace(commands, rays.tables(trace), trace.x(), trace.y(), trace.z());
                });
            case ScriptCommand.DrawArea draw -> draw(draw);
            case ScriptCommand.DrawArray draw -> draw(draw);
        }
    }

    private void submit(Consumer<VkCommandBuffer> recorder) {
        uses.forEach(use -> storage.apply(use.buffer()).prepare(use.asImage()));
        // Reading may need a submission of its own, so it cannot wait for the recording.
        pipeline.pushConstants().ifPresent(buffer -> storage.apply(buffer).read());
        device.run(recorder);
        uses.stream()
                .filter(BufferUse::writes)
                .forEach(use -> storage.apply(use.buffer()).markWritten(use.asImage()));
    }

    private OffscreenTarget target() {
        return Objects.requireNonNull(target);
    }

    private void render(Consumer<VkCommandBuffer> body) {
        submit(commands -> target().render(commands, () -> body.accept(commands)));
    }

    private void clear(VkCommandBuffer commands) {
        float depth = clearValues[ScriptCommand.SetClearValues.DEPTH];
        target().clear(commands, Arrays.copyOf(clearValues, 4), depth, (int)
                clearValues[ScriptCommand.SetClearValues.STENCIL]);
    }

    private void bind(VkCommandBuffer commands, int bindPoint, long handle) {
        vkCmdBindPipeline(commands, bindPoint, handle);
        bindings.bind(commands, bindPoint);
        pipeline.pushConstants()
                .ifPresent(
                        buffer -> bindings.push(commands, storage.apply(buffer).read(), pushBytes));
    }

    private void draw(Assembly assembly, long[] vertexBuffers, Consumer<VkCommandBuffer> call) {
        long handle = graphics.computeIfAbsent(
                assembly,
                _ -> named(Pipelines.graphics(device, stages, bindings, target(), assembly, pipeline.settings())));
        render(commands -> {
            bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, handle);
            if (vertexBuffers.length > 0) {
                vkCmdBindVertexBuffers(commands, 0, vertexBuffers, new long[vertexBuffers.length]);
            }
            call.accept(commands);
        });
    }

    private void draw(ScriptCommand.DrawArea draw) {
        float[] vertices = RectVertices.vertices(draw);
        if (areaVertices == null || areaVertices.bytes().capacity() < 4 * vertices.length) {
            areaVertices = HostBuffer.create(device, 4 * vertices.length, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
            device.name(VK_OBJECT_TYPE_BUFFER, areaVertices.handle(), pipeline.name() + ".corners");
        }
        areaVertices.bytes().asFloatBuffer().put(vertices);
        int topology = draw.columns() == 0 ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
        if (pipeline.stages().containsKey(SourceStage.TESSELLATION_CONTROL)) {
            topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        }
        draw(
                new Assembly(topology, List.of(AREA_POSITION)),
                new long[] {areaVertices.handle()},
                commands -> vkCmdDraw(commands, vertices.length / 2, 1, 0, 0));
    }

    private void draw(ScriptCommand.DrawArray draw) {
        Collection<ScriptPipeline.VertexData> data = pipeline.vertexData().values();
        List<Attribute> attributes =
                data.stream().map(ScriptPipeline.VertexData::attribute).toList();
        long[] buffers = data.stream()
                .mapToLong(each -> storage.apply(each.buffer()).buffer().handle())
                .toArray();
        draw(new Assembly(draw.topology(), attributes), buffers, commands -> {
            if (draw.indexed()) {
                ScriptBuffer indices = pipeline.indices().orElseThrow();
                vkCmdBindIndexBuffer(commands, storage.apply(indices).buffer().handle(), 0, indexType(indices));
                vkCmdDrawIndexed(
                        commands,
                        draw.drawn(),
                        draw.instances(),
                        draw.first(),
                        draw.vertexOffset(),
                        draw.firstInstance());
            } else {
                vkCmdDraw(commands, draw.drawn(), draw.instances(), draw.first(), draw.firstInstance());
            }
        });
    }

    private static int indexType(ScriptBuffer indices) {
        return switch (indices.type().size()) {
            case 1 -> EXTIndexTypeUint8.VK_INDEX_TYPE_UINT8_EXT;
            case 2 -> VK_INDEX_TYPE_UINT16;
            default -> VK_INDEX_TYPE_UINT32;
        };
    }
}
