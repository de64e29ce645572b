/** Ray tracing pipelines at work: launches, shader binding tables, and the regrouping of lanes at each shader call. */
@NullMarked
package org.bromo.rasterizer.rays;

import org.jspecify.annotations.NullMarked;
