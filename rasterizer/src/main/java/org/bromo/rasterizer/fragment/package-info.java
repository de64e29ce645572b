/**
 * The back end, which a worker runs for one tile at a time. It finds each triangle's coverage, tests depth and stencil,
 * shades the fragments and blends them.
 */
@NullMarked
package org.bromo.rasterizer.fragment;

import org.jspecify.annotations.NullMarked;
