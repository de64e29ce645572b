package org.bromo.pipeline.abi;

import java.util.Map;

/**
 * Where a tessellation control shader leaves its outputs in each patch's shared memory.
 *
 * @param vertexOutputs the place of each word of the {@link VertexRecord} that the shader declares
 * @param patchOutputs the place of each word of the {@link PatchRecord} that the shader declares
 */
public record ControlLayout(Map<Integer, OutputPlace> vertexOutputs, Map<Integer, OutputPlace> patchOutputs) {}
