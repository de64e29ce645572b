/** This package holds the loops over spans of pixels: the depth test, interpolation and the moving of texels. */
@NullMarked
package org.bromo.rasterizer.spans;

import org.jspecify.annotations.NullMarked;
