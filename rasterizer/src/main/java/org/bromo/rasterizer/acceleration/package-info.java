/** Builds, updates and copies acceleration structures. */
@NullMarked
package org.bromo.rasterizer.acceleration;

import org.jspecify.annotations.NullMarked;
