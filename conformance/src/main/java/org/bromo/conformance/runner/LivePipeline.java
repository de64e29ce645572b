package org.bromo.conformance.runner;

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
import org.bromo.conformance.amber.Buffer;
import org.bromo.conformance.amber.Command;
import org.bromo.conformance.amber.Pipeline;
import org.bromo.conformance.client.Bindings;
import org.bromo.conformance.client.Descriptor;
import org.bromo.conformance.client.Device;
import org.bromo.conformance.client.HostBuffer;
import org.bromo.conformance.client.Image;
import org.bromo.conformance.client.Pipelines;
import org.bromo.conformance.client.Pipelines.Assembly;
import org.bromo.conformance.client.Pipelines.Attribute;
import org.bromo.conformance.client.RenderTarget;
import org.bromo.conformance.client.Settings;
import org.bromo.conformance.client.ShaderStage;
import org.bromo.conformance.shader.Stage;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.EXTIndexTypeUint8;
import org.lwjgl.vulkan.VkCommandBuffer;

/** A script's pipeline on a device. A graphics pipeline becomes one of Vulkan's for each way that it is drawn. */
final class LivePipeline {
    private static final Attribute AREA_POSITION = new Attribute(0, VK_FORMAT_R32G32_SFLOAT, 0, 8, false);

    private final Device device;
    private final Pipeline pipeline;
    private final Function<Buffer, Storage> storage;
    private final List<ShaderStage> stages;
    private final List<Use> uses;
    private final Bindings bindings;
    private final int pushBytes;
    private final @Nullable RenderTarget target;
    private final long compute;
    private final Map<Assembly, Long> graphics = new HashMap<>();
    private final float[] clearValues = {0, 0, 0, 0, 1, 0};
    private @Nullable HostBuffer areaVertices;

    LivePipeline(Device device, Pipeline pipeline, List<ShaderStage> stages, Function<Buffer, Storage> storage) {
        this.device = device;
        this.pipeline = pipeline;
        this.stages = stages;
        this.storage = storage;
        uses = Use.of(pipeline);
        pushBytes = pipeline.pushConstants().map(each -> (each.size() + 3) & ~3).orElse(0);
        List<Bindings.Binding> bound = new ArrayList<>();
        pipeline.bindings().forEach((slot, each) -> {
            List<Descriptor> descriptors = each.elements().stream()
                    .map(element -> descriptor(device, each.type(), element, storage))
                    .toList();
            bound.add(new Bindings.Binding(slot.set(), slot.binding(), each.type(), descriptors));
        });
        bindings = new Bindings(device, bound, pushBytes);
        target = pipeline.isGraphics() ? new RenderTarget(device, attachments(pipeline, storage)) : null;
        compute = pipeline.isGraphics() ? 0 : Pipelines.compute(device, stages.getFirst(), bindings);
    }

    private static List<RenderTarget.Attachment> attachments(Pipeline pipeline, Function<Buffer, Storage> storage) {
        List<RenderTarget.Attachment> attachments = new ArrayList<>();
        for (Pipeline.Target each : pipeline.targets()) {
            // The nth resolve target belongs to the nth colour attachment, and those come first.
            Pipeline.Target placed = each.role() == RenderTarget.Role.RESOLVE
                    ? pipeline.targets().get(each.location())
                    : each;
            Image image = storage.apply(each.buffer()).image();
            attachments.add(new RenderTarget.Attachment(each.role(), placed.location(), image, each.level()));
        }
        return attachments;
    }

    private static Descriptor descriptor(
            Device device, int type, Pipeline.Element element, Function<Buffer, Storage> storage) {
        Settings settings = element.sampler();
        long sampler = settings == null ? 0 : Descriptor.sampler(device, settings);
        Buffer buffer = element.buffer();
        if (buffer == null) {
            return new Descriptor.Texture(0, sampler);
        }
        if (type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
            return new Descriptor.Texture(storage.apply(buffer).image().shaderView(element.level()), sampler);
        }
        HostBuffer memory = storage.apply(buffer).buffer();
        if (type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
            return new Descriptor.Texels(memory.view(device, buffer.type().format()));
        }
        return new Descriptor.Range(
                memory.handle(), element.offset(), DeviceNeeds.range(element, buffer), element.dynamicOffset());
    }

    void run(Command.OfPipeline command) {
        switch (command) {
            case Command.SetClearValues set -> {
                for (int i = 0; i < set.values().size(); i++) {
                    clearValues[set.first() + i] = set.values().get(i);
                }
            }
            case Command.Clear _ -> render(this::clear);
            case Command.Dispatch dispatch ->
                submit(commands -> {
                    bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute);
                    vkCmdDispatch(commands, dispatch.x(), dispatch.y(), dispatch.z());
                });
            case Command.DrawArea draw -> draw(draw);
            case Command.DrawArray draw -> draw(draw);
        }
    }

    private void submit(Consumer<VkCommandBuffer> recorder) {
        uses.forEach(use -> storage.apply(use.buffer()).prepare(use.asImage()));
        // Reading may need a submission of its own, so it cannot wait for the recording.
        pipeline.pushConstants().ifPresent(buffer -> storage.apply(buffer).read());
        device.run(recorder);
        uses.stream()
                .filter(Use::writes)
                .forEach(use -> storage.apply(use.buffer()).markWritten(use.asImage()));
    }

    private RenderTarget target() {
        return Objects.requireNonNull(target);
    }

    private void render(Consumer<VkCommandBuffer> body) {
        submit(commands -> target().render(commands, () -> body.accept(commands)));
    }

    private void clear(VkCommandBuffer commands) {
        float depth = clearValues[Command.SetClearValues.DEPTH];
        target().clear(commands, Arrays.copyOf(clearValues, 4), depth, (int)
                clearValues[Command.SetClearValues.STENCIL]);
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
                assembly, _ -> Pipelines.graphics(device, stages, bindings, target(), assembly, pipeline.settings()));
        render(commands -> {
            bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, handle);
            if (vertexBuffers.length > 0) {
                vkCmdBindVertexBuffers(commands, 0, vertexBuffers, new long[vertexBuffers.length]);
            }
            call.accept(commands);
        });
    }

    private void draw(Command.DrawArea draw) {
        float[] vertices = Shapes.vertices(draw);
        if (areaVertices == null || areaVertices.bytes().capacity() < 4 * vertices.length) {
            areaVertices = HostBuffer.create(device, 4 * vertices.length, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
        }
        areaVertices.bytes().asFloatBuffer().put(vertices);
        int topology = draw.columns() == 0 ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
        if (pipeline.stages().containsKey(Stage.TESSELLATION_CONTROL)) {
            topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        }
        draw(
                new Assembly(topology, List.of(AREA_POSITION)),
                new long[] {areaVertices.handle()},
                commands -> vkCmdDraw(commands, vertices.length / 2, 1, 0, 0));
    }

    private void draw(Command.DrawArray draw) {
        Collection<Pipeline.VertexData> data = pipeline.vertexData().values();
        List<Attribute> attributes =
                data.stream().map(Pipeline.VertexData::attribute).toList();
        long[] buffers = data.stream()
                .mapToLong(each -> storage.apply(each.buffer()).buffer().handle())
                .toArray();
        draw(new Assembly(draw.topology(), attributes), buffers, commands -> {
            if (draw.indexed()) {
                Buffer indices = pipeline.indices().orElseThrow();
                vkCmdBindIndexBuffer(commands, storage.apply(indices).buffer().handle(), 0, indexType(indices));
                vkCmdDrawIndexed(commands, draw.drawn(), draw.instances(), draw.first(), 0, draw.firstInstance());
            } else {
                vkCmdDraw(commands, draw.drawn(), draw.instances(), draw.first(), draw.firstInstance());
            }
        });
    }

    private static int indexType(Buffer indices) {
        return switch (indices.type().size()) {
            case 1 -> EXTIndexTypeUint8.VK_INDEX_TYPE_UINT8_EXT;
            case 2 -> VK_INDEX_TYPE_UINT16;
            default -> VK_INDEX_TYPE_UINT32;
        };
    }
}
