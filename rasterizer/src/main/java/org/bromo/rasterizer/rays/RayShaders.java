package org.bromo.rasterizer.rays;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The shaders of a ray tracing pipeline, found by their IDs. A group's handle holds the IDs of its shaders and no address,
 * so garbage in a binding table finds nothing. The ID 0 stands for an unused shader.
 */
public final class RayShaders {
    /** The deepest recursion of rays, whatever a pipeline has declared. */
    public static final int MAX_RECURSION = 31;

    final int declaredDepth;

    /** The ray flags that every trace of the pipeline has. */
    final int rayFlags;

    /** The room for the attributes of one hit. */
    final int attributeBytes;

    /** The most bytes that one batch of any shader takes on the call stack. */
    final int batchBytes;

    final boolean hasCallables;

    private final List<Shader> shaders;

    /** A hash table with open addressing, which is at most half full. */
    private final @Nullable RayShader[] byId;

    /** The IDs must be hashes, since their low bits choose places in a table. */
    public RayShaders(Map<Long, Shader> all, int declaredDepth, int rayFlags) {
        this.declaredDepth = declaredDepth;
        this.rayFlags = rayFlags;
        shaders = List.copyOf(all.values());
        byId = new RayShader[4 * Integer.highestOneBit(all.size() + 1)];
        int attributes = 2 * Float.BYTES;
        int batch = 0;
        boolean callables = false;
        int index = 0;
        for (Map.Entry<Long, Shader> entry : all.entrySet()) {
            RayShader each = new RayShader(entry.getValue(), entry.getKey(), index++);
            byId[slot(each.id)] = each;
            attributes = Math.max(attributes, each.sizes.attributeBytes);
            batch = Math.max(batch, each.shader.maxLanes() * (each.sizes.frameBytes + each.sizes.incomingBytes));
            callables |= each.shader.stage() == Stage.CALLABLE;
        }
        attributeBytes = attributes;
        batchBytes = batch;
        hasCallables = callables;
    }

    /** Returns where in a group's handle the ID of a stage's shader lies. */
    public static int placeInHandle(Stage stage) {
        return stage == Stage.ANY_HIT ? Long.BYTES : stage == Stage.INTERSECTION ? 2 * Long.BYTES : 0;
    }

    public List<Shader> all() {
        return shaders;
    }

    /** Returns the same pipeline with another form of each shader. */
    public RayShaders with(UnaryOperator<Shader> form) {
        Map<Long, Shader> changed = new LinkedHashMap<>();
        for (RayShader each : byId) {
            if (each != null) {
                changed.put(each.id, form.apply(each.shader));
            }
        }
        return new RayShaders(changed, declaredDepth, rayFlags);
    }

    @Nullable
    RayShader find(long id) {
        return byId[slot(id)];
    }

    private int slot(long id) {
        int slot = (int) id & (byId.length - 1);
        for (RayShader there = byId[slot]; there != null && there.id != id; there = byId[slot]) {
            slot = (slot + 1) & (byId.length - 1);
        }
        return slot;
    }
}
