package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK14.*;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.pipelines.ComputePipeline;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.RayTracingPipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.queue.BindPoint;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.rays.RayShaders;
import org.jspecify.annotations.Nullable;

/** The shaders and the state of all bind points, as a command buffer or a generated sequence has bound them. */
public final class BoundState {
    private @Nullable GraphicsState graphics;
    private @Nullable Shader computeShader;
    private @Nullable RayShaders rayShaders;

    BoundState() {}

    /** Returns a copy of what one bind point has. Later changes to either leave the other alone. */
    public BoundState copy(BindPoint bindPoint) {
        BoundState copy = new BoundState();
        if (bindPoint == BindPoint.COMPUTE) {
            copy.computeShader = computeShader;
        } else if (bindPoint == BindPoint.RAY_TRACING) {
            copy.rayShaders = rayShaders;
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
        } else if (pipeline instanceof RayTracingPipeline tracing) {
            rayShaders = tracing.shaders();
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
        } else if (!stage.isRayTracing()) {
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

    public RayShaders rayShaders() {
        if (rayShaders == null || rayShaders.all().isEmpty()) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "no ray tracing pipeline with a shader is bound");
        }
        return rayShaders;
    }

    /** Returns the shader after which messages name a bind point's work, or refuses the command if none is bound. */
    public Shader mainShader(BindPoint bindPoint) {
        if (bindPoint == BindPoint.RAY_TRACING) {
            return rayShaders().all().getFirst();
        }
        return bindPoint == BindPoint.COMPUTE
                ? computeShader()
                : graphics().indirectDraw().state().shaders().lastBeforeRasterization();
    }
}
