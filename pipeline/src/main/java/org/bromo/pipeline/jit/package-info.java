/**
 * This package links the emitter's classes into routines, caches the routines, and moves hot fusion groups from kernel
 * calls to fused loops.
 */
@NullMarked
package org.bromo.pipeline.jit;

import org.jspecify.annotations.NullMarked;
