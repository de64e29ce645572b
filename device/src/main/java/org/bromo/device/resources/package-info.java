/** Buffers, images, their views, and samplers. */
@NullMarked
package org.bromo.device.resources;

import org.jspecify.annotations.NullMarked;
