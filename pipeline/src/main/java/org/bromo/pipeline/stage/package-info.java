/**
 * How a shader of each stage meets the pipeline around it: its inputs, outputs, built-ins and batches. Each supported
 * stage has one {@link org.bromo.pipeline.stage.StageInterface}.
 */
@NullMarked
package org.bromo.pipeline.stage;

import org.jspecify.annotations.NullMarked;
