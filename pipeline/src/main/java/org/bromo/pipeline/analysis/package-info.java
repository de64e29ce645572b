/** What an entry point does, found over the functions that it reaches before any of it is lowered. */
@NullMarked
package org.bromo.pipeline.analysis;

import org.jspecify.annotations.NullMarked;
