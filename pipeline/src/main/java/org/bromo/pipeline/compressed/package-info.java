/** Decodes one texel of a compressed block. Images stay compressed, so no copy of them can go stale. */
@NullMarked
package org.bromo.pipeline.compressed;

import org.jspecify.annotations.NullMarked;
