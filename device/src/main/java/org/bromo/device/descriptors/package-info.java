/** Descriptor sets and their layouts. A set is native memory, which shaders read when they run. */
@NullMarked
package org.bromo.device.descriptors;

import org.jspecify.annotations.NullMarked;
