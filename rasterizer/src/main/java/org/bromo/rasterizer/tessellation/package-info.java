/** This package holds the fixed-function tessellator, which turns a patch's levels into primitives in its domain. */
@NullMarked
package org.bromo.rasterizer.tessellation;

import org.jspecify.annotations.NullMarked;
