/** This package holds what generated code runs on: the register file, and the kernels that touch memory. */
@NullMarked
package org.bromo.pipeline.runtime;

import org.jspecify.annotations.NullMarked;
