/** A compiled shader stage, as the device and the rasterizer see it. */
@NullMarked
package org.bromo.pipeline.shader;

import org.jspecify.annotations.NullMarked;
