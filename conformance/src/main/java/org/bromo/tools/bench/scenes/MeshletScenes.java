package org.bromo.tools.bench.scenes;

/** The scenes that draw with task and mesh shaders. */
final class MeshletScenes {
    private MeshletScenes() {}

    /** The balls always fill the screen, so more of them make smaller triangles. */
    static void balls(ScenePlan plan, double scale) {
        ScenePlan.Pass pass = plan.pass(BenchScene.screen(1), 1, true);
        plan.render(pass, () -> {
            plan.use(plan.meshlets(pass, "ball", "plain.frag"));
            plan.drawTasks(BenchScene.times(16, Math.sqrt(scale)), BenchScene.times(9, Math.sqrt(scale)));
        });
        plan.show(pass);
    }
}
