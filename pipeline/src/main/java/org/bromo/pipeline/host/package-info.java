/** This package holds the user's settings and the rendering version. */
@NullMarked
package org.bromo.pipeline.host;

import org.jspecify.annotations.NullMarked;
