/**
 * Finds accesses that Vulkan's synchronisation leaves unordered. Bromo itself runs one command after another, so this
 * package alone knows what barriers, events, semaphores and fences promise.
 */
@NullMarked
package org.bromo.device.hazards;

import org.jspecify.annotations.NullMarked;
