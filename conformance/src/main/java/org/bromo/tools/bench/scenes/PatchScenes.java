package org.bromo.tools.bench.scenes;

/** The scenes that tessellate. */
final class PatchScenes {
    /** Each row is a draw, because lavapipe garbles one that makes many more vertices. */
    private static final int COLUMNS = 32;

    private PatchScenes() {}

    /** The ground keeps its size, so more patches make smaller triangles. */
    static void terrain(ScenePlan plan, double scale) {
        int rows = BenchScene.times(32, scale);
        ScenePlan.Pass pass = plan.pass(BenchScene.screen(1), 1, true);
        plan.render(pass, () -> {
            plan.use(plan.patches(pass, "terrain", 4));
            for (int row = 0; row < rows; row++) {
                plan.push(row, rows);
                plan.draw(4 * COLUMNS);
            }
        });
        plan.show(pass);
    }
}
