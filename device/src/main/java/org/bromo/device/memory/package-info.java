/** Device memory, and the synthetic addresses that shaders use to reach it. */
@NullMarked
package org.bromo.device.memory;

import org.jspecify.annotations.NullMarked;
