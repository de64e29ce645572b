/** Writes JVM bytecode with ASM: a routine's control flow and kernel calls, the kernels, and the fused vector loops. */
@NullMarked
package org.bromo.pipeline.emit;

import org.jspecify.annotations.NullMarked;
