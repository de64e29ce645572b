/**
 * This package holds {@code bromo compare}, which finds where two drivers or two pictures differ, and writes a page
 * with a verdict.
 */
@NullMarked
package org.bromo.tools.compare;

import org.jspecify.annotations.NullMarked;
