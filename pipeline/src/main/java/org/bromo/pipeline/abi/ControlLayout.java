package org.bromo.pipeline.abi;

import java.util.Map;

/**
 * Where a tessellation control shader leaves its outputs in each patch's shared memory.
 *
 * @param vertexOutputs the place of each word of the {@link VertexRecord} that the shader declares
 * @param patchOutputs the place of each word of the {@link PatchRecord} that the shader declares
 */
public record ControlLayout(Map<Integer, Place> vertexOutputs, Map<Integer, Place> patchOutputs) {
    /** The place of one word, in an array with an element for each control point. A patch's own word has one element. */
    public record Place(int first, int stride, int elements) {
        /** Returns the word's offset for a control point. A point past the array gets the last element. */
        public int offset(int vertex) {
            return first + stride * Math.min(vertex, elements - 1);
        }
    }
}
