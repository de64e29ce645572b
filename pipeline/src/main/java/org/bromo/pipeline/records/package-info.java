/** The ports and native records through which generated code meets the rasterizer and the device. */
@NullMarked
package org.bromo.pipeline.records;

import org.jspecify.annotations.NullMarked;
