/** The sanitizer: the probes that a checked shader calls, and the findings that they collect. */
@NullMarked
package org.bromo.pipeline.sanitizer;

import org.jspecify.annotations.NullMarked;
