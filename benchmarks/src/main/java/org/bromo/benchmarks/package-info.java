/**
 * This package holds the JMH benchmarks of the shader compiler, its code and the rasterizer, and the checks that C2
 * turns every vector loop into vector instructions.
 */
@NullMarked
package org.bromo.benchmarks;

import org.jspecify.annotations.NullMarked;
