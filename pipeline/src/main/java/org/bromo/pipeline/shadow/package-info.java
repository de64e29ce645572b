/**
 * The sanitizer's shadow of device memory: which bytes are unwritten, where their NaNs came from, and what each command
 * touches. Checked shaders reach it through probes, and the queue reports all other accesses.
 */
@NullMarked
package org.bromo.pipeline.shadow;

import org.jspecify.annotations.NullMarked;
