/** Compute dispatches: workgroups packed into batches of lanes, and spread over the workers. */
@NullMarked
package org.bromo.rasterizer.compute;

import org.jspecify.annotations.NullMarked;
