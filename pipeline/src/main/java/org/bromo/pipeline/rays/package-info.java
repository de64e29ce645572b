/** Acceleration structures as rays read them, and the traversal behind ray queries and ray tracing pipelines. */
@NullMarked
package org.bromo.pipeline.rays;

import org.jspecify.annotations.NullMarked;
