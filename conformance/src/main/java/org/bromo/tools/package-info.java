/** This package holds the entry point of the {@code bromo} tools. Each command has a package of its own below it. */
@NullMarked
package org.bromo.tools;

import org.jspecify.annotations.NullMarked;
