package org.bromo.tools.bench.scenes;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Collectors;
import org.bromo.tools.cli.Failure;

/** The table of benchmark scenes. Each stands for a kind of load, and can be scaled in one quantity. */
public enum BenchScene {
    PANELS("pixels", "48 blended, rounded panels with shadows", FlatScenes::panels),
    BLUR("pixels", "a Gaussian blur in two passes of 7 filtered reads", FlatScenes::blur),
    CLOUDS("pixels", "loops of fractal noise that pixels leave at different times", FlatScenes::clouds),
    GLYPHS("draws", "8,000 draws of one blended glyph each", FlatScenes::glyphs),
    MATERIALS("pipelines", "100 pipelines that each draw once", FlatScenes::materials),
    FOLIAGE("triangles", "3,000 alpha-tested, mipmapped leaves with depth", SolidScenes::foliage),
    MESH("triangles", "400,000 lit triangles of a few pixels", SolidScenes::mesh),
    EDGES("triangles", "20,000 triangles at 4 samples, resolved", SolidScenes::edges),
    LIGHTING("pixels", "three textures, derivatives and six lamps from a buffer", SolidScenes::lighting),
    TERRAIN("patches", "1,024 tessellated patches of hills, finer near the eye", PatchScenes::terrain),
    MESHLETS("tasks", "144 balls of 32 meshlets, which a task shader culls", MeshletScenes::balls),
    SHADOWS("pixels", "ray queries into 24 instances of 20,000 triangles, up to four a pixel", RayScenes::shadows),
    PATHS("pixels", "a path tracer on a ray tracing pipeline, with 48 materials and four bounces", RayScenes::paths),
    BUILD("triangles", "an acceleration structure of 200,000 triangles, built anew", RayScenes::build),
    NBODY("pairs", "compute: gravity between 8,192 bodies, through shared memory", ComputeScenes::nbody),
    SORT("keys", "compute: bitonic sorts of 131,072 keys in 36 dispatches", ComputeScenes::sort);

    private final String quantity;
    private final String description;
    private final ObjDoubleConsumer<ScenePlan> planner;

    BenchScene(String quantity, String description, ObjDoubleConsumer<ScenePlan> planner) {
        this.quantity = quantity;
        this.description = description;
        this.planner = planner;
    }

    public static BenchScene named(String name) {
        return Arrays.stream(values())
                .filter(scene -> scene.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Failure.badInput("unknown scene '" + name + "'; use any of "
                        + Arrays.stream(values()).map(BenchScene::toString).collect(Collectors.joining(", "))
                        + ", suite, sweep"));
    }

    /** Returns the name of the quantity that the scale multiplies. */
    public String quantity() {
        return quantity;
    }

    /** Describes the scene as it is at scale 1. */
    public String description() {
        return description;
    }

    public ScenePlan plan(double scale) {
        ScenePlan plan = new ScenePlan();
        planner.accept(plan, scale);
        return plan;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the size of a screen that has {@code scale} times the pixels of 1280 by 720. */
    static ScenePlan.Size screen(double scale) {
        return new ScenePlan.Size(times(1280, Math.sqrt(scale)), times(720, Math.sqrt(scale)));
    }

    static int times(int count, double scale) {
        return Math.max(1, (int) Math.round(count * scale));
    }
}
