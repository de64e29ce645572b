/** Collects a rendering's draws, and runs them: first the front end by chunks, and then the back end by tiles. */
@NullMarked
package org.bromo.rasterizer.draw;

import org.jspecify.annotations.NullMarked;
