/**
 * Turns the instructions of one specialised entry point into IR. Every call is inlined, and every composite becomes a
 * row of scalars. The stage and the observers plug in through {@link org.bromo.pipeline.lower.StageLowering} and
 * {@link org.bromo.pipeline.lower.LoweringObserver}.
 */
@NullMarked
package org.bromo.pipeline.lower;

import org.jspecify.annotations.NullMarked;
