/**
 * The compiler's half of {@code bromo explain}: it adds probes that record what a shader's invocations do.
 */
@NullMarked
package org.bromo.pipeline.tracer;

import org.jspecify.annotations.NullMarked;
