/**
 * This package holds what generated code runs on: the register file, the live lanes, the hand-written kernels and the
 * superclasses of generated classes. It also holds the promoter, which warms vector code up until C2 has compiled it.
 */
@NullMarked
package org.bromo.pipeline.runtime;

import org.jspecify.annotations.NullMarked;
