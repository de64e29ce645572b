/** Follows a pixel, a vertex or some bytes through a frame, for {@code bromo explain}. No code of this package runs otherwise. */
@NullMarked
package org.bromo.device.explain;

import org.jspecify.annotations.NullMarked;
