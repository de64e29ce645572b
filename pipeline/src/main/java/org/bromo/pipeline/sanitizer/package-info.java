/**
 * The shader sanitizer of {@code BROMO_CHECK}. {@link org.bromo.pipeline.sanitizer.ShaderSanitizer} adds checks to a
 * shader as it is lowered, and their probes report to the queue's {@link org.bromo.pipeline.sanitizer.Findings} as it
 * runs.
 */
@NullMarked
package org.bromo.pipeline.sanitizer;

import org.jspecify.annotations.NullMarked;
