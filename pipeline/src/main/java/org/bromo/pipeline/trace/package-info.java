/** What happened to one pixel, vertex or value in memory, as the driver records it and {@code bromo explain} reads it. */
@NullMarked
package org.bromo.pipeline.trace;

import org.jspecify.annotations.NullMarked;
