package org.bromo.tools.shaderc;

import static org.lwjgl.util.shaderc.Shaderc.*;

/** A shader stage. The order is that of SPIR-V's execution models and of Vulkan's stage bits. */
public enum SourceStage {
    VERTEX("vert", shaderc_vertex_shader),
    TESSELLATION_CONTROL("tesc", shaderc_tess_control_shader),
    TESSELLATION_EVALUATION("tese", shaderc_tess_evaluation_shader),
    GEOMETRY("geom", shaderc_geometry_shader),
    FRAGMENT("frag", shaderc_fragment_shader),
    COMPUTE("comp", shaderc_compute_shader);

    final String suffix;
    final int shadercKind;

    SourceStage(String suffix, int shadercKind) {
        this.suffix = suffix;
        this.shadercKind = shadercKind;
    }

    @SuppressWarnings("EnumOrdinal")
    public int executionModel() {
        return ordinal();
    }

    public int vulkanBit() {
        return 1 << executionModel();
    }
}
