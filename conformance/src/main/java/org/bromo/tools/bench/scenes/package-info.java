/** The scenes that {@code bromo bench} measures, and the plans that tell the player how to draw them. */
@NullMarked
package org.bromo.tools.bench.scenes;

import org.jspecify.annotations.NullMarked;
