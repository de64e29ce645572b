/** What a draw is told, as immutable records. Enumerations are Vulkan's own numbers. */
@NullMarked
package org.bromo.rasterizer.state;

import org.jspecify.annotations.NullMarked;
