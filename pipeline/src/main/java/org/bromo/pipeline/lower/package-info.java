/** Turns one specialised entry point into IR: every call is inlined and every composite becomes scalars. */
@NullMarked
package org.bromo.pipeline.lower;

import org.jspecify.annotations.NullMarked;
