/** The back end, which workers run for one tile each: coverage, depth and stencil, shading and blending. */
@NullMarked
package org.bromo.rasterizer.fragment;

import org.jspecify.annotations.NullMarked;
