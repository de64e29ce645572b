/** This package orders an optimised program into the steps that the emitter writes, and gives each value a register. */
@NullMarked
package org.bromo.pipeline.schedule;

import org.jspecify.annotations.NullMarked;
