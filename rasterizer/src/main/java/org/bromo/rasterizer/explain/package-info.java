/** The tracing of one pixel through a draw, for {@code bromo explain}. No class of this package is loaded otherwise. */
@NullMarked
package org.bromo.rasterizer.explain;

import org.jspecify.annotations.NullMarked;
