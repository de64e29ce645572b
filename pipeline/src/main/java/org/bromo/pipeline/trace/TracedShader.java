package org.bromo.pipeline.trace;

import java.util.List;
import java.util.function.Function;
import org.bromo.pipeline.spirv.Stage;

/**
 * What a trace must know of a shader with probes.
 *
 * @param hash the module's hash if it has no source lines, and else empty
 * @param stores whether it, or a shader that it calls, may write buffers or images
 * @param names gives an invocation its name in messages
 */
public record TracedShader(Stage stage, String hash, boolean stores, Function<List<Integer>, String> names) {}
