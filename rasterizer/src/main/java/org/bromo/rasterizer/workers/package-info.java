/** The process's worker threads, and the scratch state that each of them keeps. */
@NullMarked
package org.bromo.rasterizer.workers;

import org.jspecify.annotations.NullMarked;
