package org.bromo.rasterizer.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** The shaders of a draw, indexed by stage. It is immutable, and iterates in the order in which the stages run. */
public final class BoundShaders implements Iterable<Shader> {
    public static final BoundShaders NONE = new BoundShaders(new Shader[Stage.ALL.size()]);

    private final @Nullable Shader[] byStage;
    private final List<Shader> inOrder;
    private final @Nullable Shader lastBeforeRasterization;

    private BoundShaders(@Nullable Shader[] byStage) {
        List<Shader> bound = new ArrayList<>();
        Shader last = null;
        for (Stage stage : Stage.ALL) {
            Shader shader = byStage[stage.index()];
            if (shader != null) {
                bound.add(shader);
                last = stage.feedsRasterizer() ? shader : last;
            }
        }
        this.byStage = byStage;
        inOrder = List.copyOf(bound);
        lastBeforeRasterization = last;
    }

    /** Binds each shader to the stage that it was compiled for, and skips nulls. */
    public static BoundShaders of(@Nullable Shader... shaders) {
        @Nullable Shader[] byStage = NONE.byStage.clone();
        for (Shader shader : shaders) {
            if (shader != null) {
                byStage[shader.stage().index()] = shader;
            }
        }
        return new BoundShaders(byStage);
    }

    /** Returns these shaders with one stage replaced, or unbound if the shader is null. */
    public BoundShaders with(Stage stage, @Nullable Shader shader) {
        @Nullable Shader[] changed = byStage.clone();
        changed[stage.index()] = shader;
        return new BoundShaders(changed);
    }

    public @Nullable Shader get(Stage stage) {
        return byStage[stage.index()];
    }

    /** Returns the shader of a stage that the caller knows to be bound. */
    public Shader require(Stage stage) {
        return Objects.requireNonNull(get(stage));
    }

    public boolean has(Stage stage) {
        return get(stage) != null;
    }

    /** The shader whose vertices are captured and drawn. Every draw has one. */
    public Shader lastBeforeRasterization() {
        return Objects.requireNonNull(lastBeforeRasterization);
    }

    /** Whether any of the shaders writes to a buffer or an image. */
    public boolean hasSideEffects() {
        for (Shader shader : inOrder) {
            if (shader.properties().hasSideEffects()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Iterator<Shader> iterator() {
        return inOrder.iterator();
    }

    /** Two sets are equal if each stage has the same shader in both. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BoundShaders shaders && Arrays.equals(byStage, shaders.byStage);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(byStage);
    }
}
