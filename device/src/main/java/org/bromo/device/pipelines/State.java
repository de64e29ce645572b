package org.bromo.device.pipelines;

import static org.bromo.device.capabilities.DeviceLimits.*;
import static org.lwjgl.vulkan.EXTColorWriteEnable.VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT;
import static org.lwjgl.vulkan.EXTExtendedDynamicState2.VK_DYNAMIC_STATE_LOGIC_OP_EXT;
import static org.lwjgl.vulkan.EXTExtendedDynamicState2.VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT;
import static org.lwjgl.vulkan.EXTExtendedDynamicState3.*;
import static org.lwjgl.vulkan.EXTSampleLocations.VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT;
import static org.lwjgl.vulkan.EXTVertexInputDynamicState.VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
import static org.lwjgl.vulkan.VK14.*;

/**
 * The table of graphics states. Each is one or more elements of 32-bit words, laid out as Vulkan passes them, and names
 * the {@code VkDynamicState} that makes it dynamic (Vulkan, "Dynamic State").
 *
 * <p>The states that make up one record of the rasterizer must be neighbours. A set of states is a {@code long} with a
 * bit for each ordinal.
 */
public enum State {
    /** Each location has a format, or 0 for no attribute, then a binding and an offset. */
    ATTRIBUTE(3, VERTEX_ATTRIBUTES, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, -1),
    /** Each binding has a {@code VkVertexInputRate} and a divisor. */
    INPUT_RATE(2, VERTEX_BINDINGS, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, -1),

    TOPOLOGY(1, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY),
    PRIMITIVE_RESTART(1, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE),
    ROBUST_INPUT(1, -1),
    PATCH_CONTROL_POINTS(1, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT),
    DOMAIN_ORIGIN(1, VK_DYNAMIC_STATE_TESSELLATION_DOMAIN_ORIGIN_EXT),
    DISCARD(1, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE),
    RASTERIZATION_STREAM(1, VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT),
    POLYGON_MODE(1, VK_DYNAMIC_STATE_POLYGON_MODE_EXT),
    CULL_MODE(1, VK_DYNAMIC_STATE_CULL_MODE),
    FRONT_FACE(1, VK_DYNAMIC_STATE_FRONT_FACE),
    DEPTH_CLAMP(1, VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT),
    /** The first word says whether the application gave this state, and the second whether to clip. */
    DEPTH_CLIP(2, VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT),
    NEGATIVE_ONE_TO_ONE(1, VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT),
    PROVOKING_VERTEX(1, VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT),
    DEPTH_BIAS_ENABLE(1, VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE),
    /** The words are the constant factor, the clamp and the slope factor. */
    DEPTH_BIAS(3, VK_DYNAMIC_STATE_DEPTH_BIAS),
    /** The words are the {@code VkDepthBiasRepresentationEXT}, and whether the bias is exact. */
    DEPTH_BIAS_UNIT(2, VK_DYNAMIC_STATE_DEPTH_BIAS),
    LINE_WIDTH(1, VK_DYNAMIC_STATE_LINE_WIDTH),
    LINE_MODE(1, VK_DYNAMIC_STATE_LINE_RASTERIZATION_MODE_EXT),
    STIPPLE_ENABLE(1, VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT),
    /** The words are the factor and the pattern. */
    STIPPLE(2, VK_DYNAMIC_STATE_LINE_STIPPLE),

    VIEWPORT_COUNT(1, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
    VIEWPORT(6, VIEWPORTS, VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
    SCISSOR(4, VIEWPORTS, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),

    SAMPLES(1, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT),
    SAMPLE_LOCATIONS_ENABLE(1, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT),
    /** The words are the components of a {@code SamplePattern}. */
    SAMPLE_LOCATIONS(3, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT),
    SAMPLE_MASK(1, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT),
    MIN_SAMPLE_SHADING(1, -1),
    ALPHA_TO_COVERAGE(1, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT),
    ALPHA_TO_ONE(1, VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT),

    DEPTH_TEST(1, VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE),
    DEPTH_WRITE(1, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE),
    DEPTH_COMPARE(1, VK_DYNAMIC_STATE_DEPTH_COMPARE_OP),
    UNRESTRICTED_DEPTH(1, -1),
    ORDERED_DEPTH_STENCIL(1, -1),
    BOUNDS_TEST(1, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE),
    DEPTH_BOUNDS(2, VK_DYNAMIC_STATE_DEPTH_BOUNDS),
    STENCIL_TEST(1, VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE),
    /** Each stencil state has an element for front faces, then one for back faces. */
    STENCIL_OPS(4, 2, VK_DYNAMIC_STATE_STENCIL_OP, -1),
    STENCIL_COMPARE_MASK(1, 2, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, -1),
    STENCIL_WRITE_MASK(1, 2, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, -1),
    STENCIL_REFERENCE(1, 2, VK_DYNAMIC_STATE_STENCIL_REFERENCE, -1),

    COLOR_COUNT(1, -1),
    ORDERED_COLOR(1, -1),
    /** Each attachment has the location of the fragment shader's output that it takes. */
    COLOR_LOCATION(1, COLOR_ATTACHMENTS, -1, -1),
    LOGIC_OP_ENABLE(1, VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT),
    LOGIC_OP(1, VK_DYNAMIC_STATE_LOGIC_OP_EXT),
    BLEND_ENABLE(1, COLOR_ATTACHMENTS, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, -1),
    BLEND_EQUATION(
            6, COLOR_ATTACHMENTS, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT),
    /** The words say whether the source and the destination are premultiplied, and give the overlap. */
    BLEND_ADVANCED(3, VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT),
    WRITE_MASK(1, COLOR_ATTACHMENTS, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, -1),
    WRITE_ENABLE(1, COLOR_ATTACHMENTS, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, -1),
    BLEND_CONSTANTS(4, VK_DYNAMIC_STATE_BLEND_CONSTANTS),

    /** The stride goes with a draw's vertex buffers, and is in no record of its {@code DrawState}. */
    STRIDE(1, VERTEX_BINDINGS, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);

    static final State[] ALL = values();

    /** The set of all states. */
    static final long EVERY = -1L >>> (Long.SIZE - ALL.length);

    static {
        if (ALL.length > Long.SIZE) {
            throw new IllegalStateException("a set of states is a long, which cannot hold " + ALL.length);
        }
    }

    final int elementWords;
    final int elements;
    private final int dynamicState;
    private final int otherDynamicState;

    State(int words, int dynamicState) {
        this(words, 1, dynamicState, -1);
    }

    /** Either {@code VkDynamicState} leaves the state to the command buffer; -1 stands for none. */
    State(int elementWords, int elements, int dynamicState, int otherDynamicState) {
        this.elementWords = elementWords;
        this.elements = elements;
        this.dynamicState = dynamicState;
        this.otherDynamicState = otherDynamicState;
    }

    /** Returns the set of states that a {@code VkDynamicState} leaves to the command buffer. */
    static long madeDynamicBy(int vulkanState) {
        long set = 0;
        for (State state : ALL) {
            set |= vulkanState == state.dynamicState || vulkanState == state.otherDynamicState ? state.bit() : 0;
        }
        return set;
    }

    long bit() {
        return 1L << ordinal();
    }

    /** Returns the set of the states from this one to the last, inclusive. */
    long through(State last) {
        return 2 * last.bit() - bit();
    }
}
