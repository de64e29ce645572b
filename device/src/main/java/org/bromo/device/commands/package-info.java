/**
 * Vulkan's commands, as one static method each, which the build's generator finds by name. An old command forwards to
 * the newer one that replaced it.
 */
@NullMarked
package org.bromo.device.commands;

import org.jspecify.annotations.NullMarked;
