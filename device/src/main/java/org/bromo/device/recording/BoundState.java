package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK14.*;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.pipelines.ComputePipeline;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.queue.BindPoint;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** The shaders and the state of all bind points, as a command buffer or a generated sequence has bound them. */
public final class BoundState {
    private @Nullable GraphicsState graphics;
    private @Nullable Shader computeShader;

    BoundState() {}

    /** Returns a copy of what one bind point has. Later changes to either leave the other alone. */
    public BoundState copy(BindPoint bindPoint) {
        BoundState copy = new BoundState();
        if (bindPoint == BindPoint.COMPUTE) {
            copy.computeShader = computeShader;
        } else if (graphics != null) {
            copy.graphics = new GraphicsState(graphics);
        }
        return copy;
    }

    public void bind(Pipeline pipeline) {
        // A pattern switch would cost a new JVM an invokedynamic bootstrap.
        if (pipeline instanceof GraphicsPipeline drawing) {
            graphics().bind(drawing);
        } else if (pipeline instanceof ComputePipeline computing) {
            computeShader = computing.shader();
        } else {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a pipeline library cannot be bound");
        }
    }

    public void bind(ShaderObject object) {
        bind(object.shader().stage(), object);
    }

    void bind(Stage stage, @Nullable ShaderObject object) {
        if (stage == Stage.COMPUTE) {
            computeShader = object == null ? null : object.shader();
        } else {
            graphics().bind(stage, object);
        }
    }

    public GraphicsState graphics() {
        if (graphics == null) {
            graphics = new GraphicsState();
        }
        return graphics;
    }

    public Shader computeShader() {
        if (computeShader == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "no compute pipeline or shader is bound");
        }
        return computeShader;
    }

    /** Returns the shader after which messages name a bind point's work, or refuses the command if none is bound. */
    public Shader mainShader(BindPoint bindPoint) {
        return bindPoint == BindPoint.COMPUTE
                ? computeShader()
                : graphics().indirectDraw().state().shaders().lastBeforeRasterization();
    }
}
