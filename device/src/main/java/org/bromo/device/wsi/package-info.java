/** Swapchains. Surfaces and the calls to the window system are in the library, inside the host. */
@NullMarked
package org.bromo.device.wsi;

import org.jspecify.annotations.NullMarked;
