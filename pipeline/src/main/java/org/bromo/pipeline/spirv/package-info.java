/** A SPIR-V module, parsed once and immutable: its instructions, functions, decorations and source lines. */
@NullMarked
package org.bromo.pipeline.spirv;

import org.jspecify.annotations.NullMarked;
