/**
 * Compiles an entry point into a {@link org.bromo.pipeline.shader.Shader}, which is what the device and the rasterizer
 * run, and caches the results.
 */
@NullMarked
package org.bromo.pipeline.shader;

import org.jspecify.annotations.NullMarked;
