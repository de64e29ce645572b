package org.bromo.tools.shaderc;

import static org.lwjgl.util.shaderc.Shaderc.*;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** A stage that shaderc can compile text for: a row of the driver's table, a file suffix and shaderc's number. */
public enum SourceStage {
    VERTEX(Stage.VERTEX, "vert", shaderc_vertex_shader),
    TESSELLATION_CONTROL(Stage.TESSELLATION_CONTROL, "tesc", shaderc_tess_control_shader),
    TESSELLATION_EVALUATION(Stage.TESSELLATION_EVALUATION, "tese", shaderc_tess_evaluation_shader),
    GEOMETRY(Stage.GEOMETRY, "geom", shaderc_geometry_shader),
    FRAGMENT(Stage.FRAGMENT, "frag", shaderc_fragment_shader),
    COMPUTE(Stage.COMPUTE, "comp", shaderc_compute_shader),
    RAY_GENERATION(Stage.RAY_GENERATION, "rgen", shaderc_raygen_shader),
    INTERSECTION(Stage.INTERSECTION, "rint", shaderc_intersection_shader),
    ANY_HIT(Stage.ANY_HIT, "rahit", shaderc_anyhit_shader),
    CLOSEST_HIT(Stage.CLOSEST_HIT, "rchit", shaderc_closesthit_shader),
    MISS(Stage.MISS, "rmiss", shaderc_miss_shader),
    CALLABLE(Stage.CALLABLE, "rcall", shaderc_callable_shader),
    TASK(Stage.TASK, "task", shaderc_task_shader),
    MESH(Stage.MESH, "mesh", shaderc_mesh_shader);

    private final Stage stage;
    final String suffix;
    final int shadercKind;

    SourceStage(Stage stage, String suffix, int shadercKind) {
        this.stage = stage;
        this.suffix = suffix;
        this.shadercKind = shadercKind;
    }

    /** Returns the stage that one of a file's suffixes names, or null. */
    public static @Nullable SourceStage ofSuffix(Path file) {
        List<String> suffixes = ShaderCompiler.suffixes(file);
        return Arrays.stream(values())
                .filter(each -> suffixes.contains(each.suffix))
                .findFirst()
                .orElse(null);
    }

    /** Whether this is the task or the mesh stage. AmberScript has neither. */
    public boolean shadesMeshes() {
        return this == TASK || this == MESH;
    }

    public boolean isRayTracing() {
        return stage.isRayTracing();
    }

    /** Returns an environment, or SPIR-V 1.4's if the stage needs that and the one given is older. */
    public TargetEnvironment fit(TargetEnvironment usual) {
        return (shadesMeshes() || isRayTracing()) && usual.spirvMinor() < 4 ? TargetEnvironment.named("spv1.4") : usual;
    }

    public int executionModel() {
        return stage.executionModel();
    }

    public int vulkanBit() {
        return stage.vulkanBit();
    }
}
