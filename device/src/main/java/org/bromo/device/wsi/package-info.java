/** Swapchains. Surfaces and the calls to the window system are in the shared library, behind one small interface. */
@NullMarked
package org.bromo.device.wsi;

import org.jspecify.annotations.NullMarked;
