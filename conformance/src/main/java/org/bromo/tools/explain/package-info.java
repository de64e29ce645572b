/**
 * This package holds {@code bromo explain}, which has the driver trace one pixel, and reports the history of one
 * attachment there.
 */
@NullMarked
package org.bromo.tools.explain;

import org.jspecify.annotations.NullMarked;
