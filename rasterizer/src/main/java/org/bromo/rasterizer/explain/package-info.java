/** The tracing of a pixel or a vertex through a draw, for {@code bromo explain}. No code of this package runs otherwise. */
@NullMarked
package org.bromo.rasterizer.explain;

import org.jspecify.annotations.NullMarked;
