package org.bromo.device.pipelines;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.EXTGraphicsPipelineLibrary.*;

import org.bromo.pipeline.spirv.Stage;

/**
 * The four parts of a graphics pipeline that a library can hold (Vulkan, "Graphics Pipelines"). A set of them is a
 * {@code VkGraphicsPipelineLibraryFlagsEXT}.
 */
final class Subset {
    static final int VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
    static final int PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    static final int FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    static final int FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    static final int EVERY = VERTEX_INPUT | PRE_RASTERIZATION | FRAGMENT_SHADER | FRAGMENT_OUTPUT;

    private static final long VERTEX_INPUT_STATES =
            ATTRIBUTE.through(INPUT_RATE) | TOPOLOGY.through(ROBUST_INPUT) | STRIDE.bit();
    private static final long FRAGMENT_SHADER_STATES = MIN_SAMPLE_SHADING.bit() | DEPTH_TEST.through(STENCIL_REFERENCE);
    private static final long FRAGMENT_OUTPUT_STATES =
            (SAMPLES.through(ALPHA_TO_ONE) & ~MIN_SAMPLE_SHADING.bit()) | COLOR_COUNT.through(BLEND_CONSTANTS);
    private static final long PRE_RASTERIZATION_STATES =
            State.EVERY & ~(VERTEX_INPUT_STATES | FRAGMENT_SHADER_STATES | FRAGMENT_OUTPUT_STATES);

    private Subset() {}

    /** Returns the set of the {@link State}s that belong to any of the subsets. */
    static long states(int subsets) {
        return ((subsets & VERTEX_INPUT) != 0 ? VERTEX_INPUT_STATES : 0)
                | ((subsets & PRE_RASTERIZATION) != 0 ? PRE_RASTERIZATION_STATES : 0)
                | ((subsets & FRAGMENT_SHADER) != 0 ? FRAGMENT_SHADER_STATES : 0)
                | ((subsets & FRAGMENT_OUTPUT) != 0 ? FRAGMENT_OUTPUT_STATES : 0);
    }

    static int of(Stage stage) {
        return stage.shadesFragments() ? FRAGMENT_SHADER : PRE_RASTERIZATION;
    }
}
