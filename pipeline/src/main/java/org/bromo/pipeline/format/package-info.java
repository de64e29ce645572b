/** The format table, the layout of images in memory, and the IR that decodes and encodes texels. */
@NullMarked
package org.bromo.pipeline.format;

import org.jspecify.annotations.NullMarked;
