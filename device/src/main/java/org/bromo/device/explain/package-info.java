/** Follows one pixel through a frame, for {@code bromo explain}. No class of it is loaded otherwise. */
@NullMarked
package org.bromo.device.explain;

import org.jspecify.annotations.NullMarked;
