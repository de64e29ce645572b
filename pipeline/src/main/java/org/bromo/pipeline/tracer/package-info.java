/**
 * The compiler's half of {@code bromo explain}: it adds probes that record what a fragment shader does at one pixel.
 */
@NullMarked
package org.bromo.pipeline.tracer;

import org.jspecify.annotations.NullMarked;
