/** Turns GLSL, HLSL, SPIR-V assembly and binaries into SPIR-V words that name the user's file and lines. */
@NullMarked
package org.bromo.conformance.shader;

import org.jspecify.annotations.NullMarked;
