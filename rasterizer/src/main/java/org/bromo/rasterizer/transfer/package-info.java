/** Clears, copies, resolves and blits of surfaces. Each runs on all workers, or on one for a tile. */
@NullMarked
package org.bromo.rasterizer.transfer;

import org.jspecify.annotations.NullMarked;
