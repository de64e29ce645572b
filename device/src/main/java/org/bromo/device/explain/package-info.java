/**
 * Follows one pixel through a frame, for {@code bromo explain}. A program that runs in any other way loads none of
 * these classes.
 */
@NullMarked
package org.bromo.device.explain;

import org.jspecify.annotations.NullMarked;
