/** The front end, which workers run for one chunk of draws each: vertices, assembly, clipping, setup and binning. */
@NullMarked
package org.bromo.rasterizer.geometry;

import org.jspecify.annotations.NullMarked;
