/** JMH benchmarks of the shader compiler, its code and the rasterizer, and the check of the fused loops. */
@NullMarked
package org.bromo.benchmarks;

import org.jspecify.annotations.NullMarked;
