/** This package holds {@code bromo render}, which runs an Amber script or draws the demo scene. */
@NullMarked
package org.bromo.tools.render;

import org.jspecify.annotations.NullMarked;
