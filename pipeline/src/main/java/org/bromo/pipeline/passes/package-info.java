/** The optimiser's passes, one in each file. {@link org.bromo.pipeline.passes.Optimizer} gives their order. */
@NullMarked
package org.bromo.pipeline.passes;

import org.jspecify.annotations.NullMarked;
