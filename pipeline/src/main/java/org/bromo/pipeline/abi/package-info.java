/**
 * The binary interface of generated code: the ports and native records through which it meets the rasterizer and the
 * device.
 */
@NullMarked
package org.bromo.pipeline.abi;

import org.jspecify.annotations.NullMarked;
