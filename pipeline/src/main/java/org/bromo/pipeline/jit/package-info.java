/** This package links the emitter's classes into routines, caches them, and promotes hot code to fused loops. */
@NullMarked
package org.bromo.pipeline.jit;

import org.jspecify.annotations.NullMarked;
