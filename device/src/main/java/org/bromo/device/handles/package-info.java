/**
 * Carries objects and errors across to the host: the handle table, messages, and exceptions that become a
 * {@code VkResult}.
 */
@NullMarked
package org.bromo.device.handles;

import org.jspecify.annotations.NullMarked;
