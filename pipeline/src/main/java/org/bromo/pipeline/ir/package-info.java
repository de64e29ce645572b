/**
 * The one IR: typed, scalar SSA for a batch of lanes in lockstep. {@link org.bromo.pipeline.ir.Builder} takes
 * structured control flow and leaves masks, selects, guards and loops.
 */
@NullMarked
package org.bromo.pipeline.ir;

import org.jspecify.annotations.NullMarked;
