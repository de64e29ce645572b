/**
 * The front end, which a worker runs for one chunk of draws at a time. It assembles primitives, runs the shaders before
 * rasterization, captures transform feedback, and then clips, sets up and bins the primitives.
 */
@NullMarked
package org.bromo.rasterizer.geometry;

import org.jspecify.annotations.NullMarked;
