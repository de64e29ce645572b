package org.bromo.device.pipelines;

import static org.bromo.device.capabilities.Limits.*;
import static org.lwjgl.vulkan.EXTExtendedDynamicState2.VK_DYNAMIC_STATE_LOGIC_OP_EXT;
import static org.lwjgl.vulkan.VK13.*;

/** The pieces of graphics state. Inside the driver each is dynamic; its words are laid out as Vulkan passes them. */
public enum State {
    VIEWPORT_COUNT(1, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
    VIEWPORT(6, VIEWPORTS, VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
    SCISSOR(4, VIEWPORTS, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),
    STRIDE(1, VERTEX_BINDINGS, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, -1),
    TOPOLOGY(1, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY),
    PRIMITIVE_RESTART(1, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE),
    DISCARD(1, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE),
    POLYGON_MODE(1, -1),
    CULL_MODE(1, VK_DYNAMIC_STATE_CULL_MODE),
    FRONT_FACE(1, VK_DYNAMIC_STATE_FRONT_FACE),
    DEPTH_CLAMP(1, -1),
    DEPTH_BIAS_ENABLE(1, VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE),
    /** The constant factor, the clamp and the slope factor. */
    DEPTH_BIAS(3, VK_DYNAMIC_STATE_DEPTH_BIAS),
    LINE_WIDTH(1, VK_DYNAMIC_STATE_LINE_WIDTH),
    SAMPLES(1, -1),
    SAMPLE_MASK(1, -1),
    MIN_SAMPLE_SHADING(1, -1),
    ALPHA_TO_COVERAGE(1, -1),
    ALPHA_TO_ONE(1, -1),
    DEPTH_TEST(1, VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE),
    DEPTH_WRITE(1, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE),
    DEPTH_COMPARE(1, VK_DYNAMIC_STATE_DEPTH_COMPARE_OP),
    BOUNDS_TEST(1, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE),
    DEPTH_BOUNDS(2, VK_DYNAMIC_STATE_DEPTH_BOUNDS),
    STENCIL_TEST(1, VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE),
    /** Each stencil state has an element for front faces, then one for back faces. */
    STENCIL_OPS(4, 2, VK_DYNAMIC_STATE_STENCIL_OP, -1),
    STENCIL_COMPARE_MASK(1, 2, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, -1),
    STENCIL_WRITE_MASK(1, 2, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, -1),
    STENCIL_REFERENCE(1, 2, VK_DYNAMIC_STATE_STENCIL_REFERENCE, -1),
    LOGIC_OP_ENABLE(1, -1),
    LOGIC_OP(1, VK_DYNAMIC_STATE_LOGIC_OP_EXT),
    BLEND_COUNT(1, -1),
    BLEND(8, COLOR_ATTACHMENTS, -1, -1),
    BLEND_CONSTANTS(4, VK_DYNAMIC_STATE_BLEND_CONSTANTS);

    final int elementWords;
    final int elements;
    private final int dynamicState;
    private final int otherDynamicState;

    State(int words, int dynamicState) {
        this(words, 1, dynamicState, -1);
    }

    /** Either {@code VkDynamicState} leaves the piece to the command buffer; -1 stands for none. */
    State(int elementWords, int elements, int dynamicState, int otherDynamicState) {
        this.elementWords = elementWords;
        this.elements = elements;
        this.dynamicState = dynamicState;
        this.otherDynamicState = otherDynamicState;
    }

    boolean isMadeDynamicBy(int vulkanState) {
        return vulkanState == dynamicState || vulkanState == otherDynamicState;
    }
}
