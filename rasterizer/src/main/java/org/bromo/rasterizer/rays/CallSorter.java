package org.bromo.rasterizer.rays;

import java.util.Arrays;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Regroups a batch's calls by the shader that each will run. The groups keep the order of their first calls, and each keeps
 * the order of its calls. The time depends on the calls alone, however many shaders the pipeline has.
 */
final class CallSorter {
    static final int END = -1;

    private final Call[] calls = new Call[RegisterFile.MAX_LANES];
    private final int[] next = new int[RegisterFile.MAX_LANES];
    private final RayShader[] shaders = new RayShader[RegisterFile.MAX_LANES];
    private final int[] firsts = new int[RegisterFile.MAX_LANES];
    private final int[] lasts = new int[RegisterFile.MAX_LANES];

    /** For each shader of the pipeline, its group's number. An entry is stale unless that group has the shader. */
    private int[] groupOf = {};

    private int count;
    private int groups;

    void clear() {
        Arrays.fill(shaders, 0, groups, null);
        count = 0;
        groups = 0;
    }

    @SuppressWarnings("ReferenceEquality")
    void add(RayShader shader, Call call) {
        if (shader.index >= groupOf.length) {
            groupOf = Arrays.copyOf(groupOf, 2 * shader.index + 1);
        }
        int group = groupOf[shader.index];
        if (shaders[group] == shader) {
            next[lasts[group]] = count;
        } else {
            group = groups++;
            groupOf[shader.index] = group;
            shaders[group] = shader;
            firsts[group] = count;
        }
        lasts[group] = count;
        next[count] = END;
        calls[count++] = call;
    }

    int groups() {
        return groups;
    }

    RayShader shader(int group) {
        return shaders[group];
    }

    /** Returns the place of a group's first call. */
    int first(int group) {
        return firsts[group];
    }

    /** Returns the place of the next call in the same group, or {@link #END}. */
    int next(int place) {
        return next[place];
    }

    Call call(int place) {
        return calls[place];
    }
}
