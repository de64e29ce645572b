package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.Releasable;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.queue.Note;
import org.bromo.device.renderpass.PassInstance;
import org.bromo.device.renderpass.Rendering;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Resource;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** A {@code VkCommandBuffer}: the recording so far, and the state that the next command will be recorded with. */
public final class CommandBuffer extends DispatchableObject {
    private static final byte[] NOTHING_PUSHED = {};
    private static final long[] NO_BUFFERS = {};

    private final boolean primary;
    private final byte[][] pushed = new byte[BindPoint.COUNT][];
    private Recording recording = new Recording();
    private BoundState bound = new BoundState();
    private long[] descriptorBuffers = NO_BUFFERS;
    private Map<BindPoint, String> pipelineNames = Map.of();
    private @Nullable PassInstance pass;
    private @Nullable Rendering rendering;

    CommandBuffer(long physicalDevice, boolean primary) {
        super(physicalDevice);
        this.primary = primary;
        Arrays.fill(pushed, NOTHING_PUSHED);
    }

    public void reset() {
        recording = new Recording();
        Arrays.fill(pushed, NOTHING_PUSHED);
        bound = new BoundState();
        descriptorBuffers = NO_BUFFERS;
        pipelineNames = Map.of();
        pass = null;
        rendering = null;
    }

    public void begin() {
        reset();
        if (primary) {
            add(new ResourceWrites.Unbind());
        }
    }

    public Recording recording() {
        return recording;
    }

    public void add(Command command) {
        recording.add(command);
    }

    /** Begins a transfer command, whose regions follow. */
    public void beginTransfer(String name, @Nullable Resource from, Resource to) {
        if (Note.ARE_RECORDED) {
            add(new Note.Transfer(name, from, to));
        }
    }

    public void addRegion(Command region) {
        add(region);
        if (Note.ARE_RECORDED) {
            add(new Note.Region(region));
        }
    }

    /** Notes that recorded commands hold addresses in this memory. */
    public void use(Releasable memory) {
        recording.references().add(memory);
    }

    public void execute(CommandBuffer secondary) {
        recording.references().addSecondary(secondary.recording.references());
        if (!pipelineNames.isEmpty()) {
            add(new DebugLabelStack.PipelineChange(Map.of()));
        }
        add(secondary.recording);
        pipelineNames = secondary.pipelineNames;
    }

    /**
     * Notes the use of a buffer that is being bound, and returns the part of the range that lies inside it. A null
     * buffer gives an empty range.
     */
    public BufferRange use(@Nullable Buffer buffer, long offset, long range) {
        long size = buffer == null ? 0 : buffer.clamp(offset, range);
        return buffer == null || size == 0 ? BufferRange.NONE : new BufferRange(address(buffer, offset, size), size);
    }

    /** Notes the use of a buffer, and returns the host address of a range that must lie inside it. */
    public long address(Buffer buffer, long offset, long bytes) {
        long address = buffer.address(offset, bytes);
        recording.references().add(buffer.memory(), address, bytes);
        return address;
    }

    /** Notes that recorded commands can reach any memory through its device address. */
    public void useDeviceAddresses() {
        recording.references().addDeviceAddresses();
    }

    public void bind(Pipeline pipeline) {
        if (pipeline.followsDeviceAddresses()) {
            useDeviceAddresses();
        }
        bound.bind(pipeline);
    }

    /** Tells the queue the debug name of a pipeline that is being bound. A program without names records nothing. */
    public void namePipeline(BindPoint bindPoint, String name) {
        if (!name.equals(pipelineNames.getOrDefault(bindPoint, ""))) {
            Map<BindPoint, String> changed = new HashMap<>(pipelineNames);
            changed.put(bindPoint, name);
            pipelineNames = changed;
            add(new DebugLabelStack.PipelineChange(changed));
        }
    }

    /** Binds a shader object to its stage, or unbinds the stage. */
    public void bind(Stage stage, @Nullable ShaderObject object) {
        if (object != null && object.shader().bindingUsage().readsAllocations()) {
            useDeviceAddresses();
        }
        namePipeline(stage == Stage.COMPUTE ? BindPoint.COMPUTE : BindPoint.GRAPHICS, "");
        bound.bind(stage, object);
    }

    /** Returns the descriptors of the bind point's last push. */
    public byte[] pushed(BindPoint bindPoint) {
        return pushed[bindPoint.ordinal()];
    }

    public void push(BindPoint bindPoint, int set, byte[] descriptors) {
        pushed[bindPoint.ordinal()] = descriptors;
        bindDescriptors(bindPoint, set, descriptors);
    }

    /** Replaces all descriptor buffers with those at these device addresses. */
    public void bindDescriptorBuffers(long[] addresses) {
        descriptorBuffers = addresses;
    }

    public void bindSetInBuffer(BindPoint bindPoint, int set, int buffer, long offset) {
        if (buffer < 0 || buffer >= descriptorBuffers.length) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "no descriptor buffer is bound at index " + Integer.toUnsignedString(buffer));
        }
        if (offset < 0 || offset > DeviceLimits.ALLOCATION_BYTES) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "maxResourceDescriptorBufferRange is " + DeviceLimits.ALLOCATION_BYTES);
        }
        recording.references().addDescriptorBuffer();
        add(new ResourceWrites.BindSetInBuffer(bindPoint, set, descriptorBuffers[buffer] + offset));
    }

    /** Binds a set that consists of these descriptors, which nobody may change. */
    public void bindDescriptors(BindPoint bindPoint, int set, byte[] descriptors) {
        recording.references().addPushedDescriptors(descriptors);
        add(new ResourceWrites.PushSet(bindPoint, set, descriptors));
    }

    public BoundState bound() {
        return bound;
    }

    public GraphicsState graphics() {
        return bound.graphics();
    }

    public Shader computeShader() {
        return bound.computeShader();
    }

    public void beginRendering(Rendering next) {
        for (Releasable memory : next.memories()) {
            use(memory);
        }
        if (Note.ARE_RECORDED) {
            next.notes().forEach(this::add);
        }
        add(next.begin());
        rendering = next;
    }

    public void endRendering() {
        if (rendering == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "no rendering has begun");
        }
        add(rendering.end());
        rendering = null;
    }

    public PassInstance pass() {
        if (pass == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "no render pass has begun");
        }
        return pass;
    }

    public void setPass(@Nullable PassInstance newPass) {
        pass = newPass;
    }

    @Override
    protected void commandFailed(int result) {
        recording.fail(result);
    }
}
