/**
 * This package writes JVM bytecode with ASM: a routine's control flow, the kernels, and the fused vector loops.
 * Generated code uses the classes of {@code runtime} that {@code ClassNames} lists.
 */
@NullMarked
package org.bromo.pipeline.emit;

import org.jspecify.annotations.NullMarked;
