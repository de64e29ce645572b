/** The scalar functions of GLSL.std.450 as IR, so that every CPU gives the same bits. */
@NullMarked
package org.bromo.pipeline.maths;

import org.jspecify.annotations.NullMarked;
