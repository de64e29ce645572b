package org.bromo.tools.shaderc;

/** The forms in which a shader is written as text. */
public enum Language {
    GLSL,
    HLSL,
    SPIRV_ASM
}
