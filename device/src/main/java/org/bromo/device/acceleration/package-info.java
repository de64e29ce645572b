/** Vulkan's acceleration structures, and the queue's commands that build and copy them. */
@NullMarked
package org.bromo.device.acceleration;

import org.jspecify.annotations.NullMarked;
