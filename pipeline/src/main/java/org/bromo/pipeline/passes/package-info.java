/** The optimiser: one pass a file, each of which reports whether it changed the program. */
@NullMarked
package org.bromo.pipeline.passes;

import org.jspecify.annotations.NullMarked;
