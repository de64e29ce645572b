/** The ports and native records through which generated code meets the rasterizer and the device. */
@NullMarked
package org.bromo.pipeline.abi;

import org.jspecify.annotations.NullMarked;
