/**
 * The state that the device hands to the renderer with each draw, mostly as immutable records. A value of one of
 * Vulkan's larger enumerations is kept as Vulkan's own number.
 */
@NullMarked
package org.bromo.rasterizer.state;

import org.jspecify.annotations.NullMarked;
