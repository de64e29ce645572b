/** Follows one pixel through a draw, for {@code bromo explain}. No class of it is loaded otherwise. */
@NullMarked
package org.bromo.rasterizer.explain;

import org.jspecify.annotations.NullMarked;
