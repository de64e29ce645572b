/** The command line of the {@code bromo} tools: one class for each command. */
@NullMarked
package org.bromo.tools;

import org.jspecify.annotations.NullMarked;
