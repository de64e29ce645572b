/** Shader modules, pipelines and their caches, and the graphics state from which a draw's state is built. */
@NullMarked
package org.bromo.device.pipelines;

import org.jspecify.annotations.NullMarked;
