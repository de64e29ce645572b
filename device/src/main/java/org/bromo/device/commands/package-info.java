/** Vulkan's commands, one static method each, which the bridge finds by name. Old commands forward to new ones. */
@NullMarked
package org.bromo.device.commands;

import org.jspecify.annotations.NullMarked;
