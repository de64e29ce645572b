/** What fused loops refer to when they run. No class here loads before the first of them does. */
@NullMarked
package org.bromo.pipeline.vector;

import org.jspecify.annotations.NullMarked;
