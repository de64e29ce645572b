package org.bromo.device.queue;

import java.util.List;
import org.bromo.device.resources.ImageView;
import org.bromo.device.sparse.SparseSpace;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.TileTask;

/**
 * Follows the writes to partially resident images, and passes them on to memory at each barrier. A device gets this
 * observer with its first sparse resource.
 */
public final class SparseWrites implements ExecutionObserver {
    private final SparseSpace space;
    private List<ImageView> attachments = List.of();

    public SparseWrites(SparseSpace space) {
        this.space = space;
    }

    @Override
    public void beforeRendering(RenderTarget target, List<ImageView> views, DebugLabelStack labels) {
        attachments = views;
        touchAttachments();
    }

    @Override
    public void afterRendering(List<TileTask> resolves) {
        attachments = List.of();
    }

    @Override
    public void beforeDraw(Draw draw, RenderTarget target, long bindings, DebugLabelStack labels) {
        for (Shader shader : draw.state().shaders()) {
            beforeDispatch(shader, bindings, labels);
        }
    }

    @Override
    public void beforeDispatch(Shader shader, long bindings, DebugLabelStack labels) {
        if (shader.properties().has(ShaderProperty.WRITES_IMAGES)) {
            space.touchStorageImages();
        }
    }

    @Override
    public void beforeTrace(RayShaders shaders, long bindings, DebugLabelStack labels) {
        for (Shader shader : shaders.all()) {
            beforeDispatch(shader, bindings, labels);
        }
    }

    @Override
    public void beforeWriting(Surface surface) {
        space.touch(surface);
    }

    @Override
    public void workFinished() {
        space.writeThrough();
        touchAttachments();
    }

    private void touchAttachments() {
        for (ImageView view : attachments) {
            if (view.image().grid() != null) {
                space.touch(view.surface(view.image().format().aspects()));
            }
        }
    }
}
