/** How objects and errors cross into C: the handle table, and exceptions that become a {@code VkResult}. */
@NullMarked
package org.bromo.device.handles;

import org.jspecify.annotations.NullMarked;
