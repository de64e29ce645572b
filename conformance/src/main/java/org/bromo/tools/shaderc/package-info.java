/** Turns GLSL, HLSL, SPIR-V assembly and binaries into SPIR-V words that name the user's file and lines. */
@NullMarked
package org.bromo.tools.shaderc;

import org.jspecify.annotations.NullMarked;
