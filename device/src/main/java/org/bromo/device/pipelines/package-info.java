/** Shader modules, pipelines and their caches. */
@NullMarked
package org.bromo.device.pipelines;

import org.jspecify.annotations.NullMarked;
