/**
 * This package holds {@code bromo bench}, which runs scenes on several drivers in a native program, checks their
 * pictures and reports the figures.
 */
@NullMarked
package org.bromo.tools.bench;

import org.jspecify.annotations.NullMarked;
