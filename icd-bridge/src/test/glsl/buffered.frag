#version 450
layout(set = 1, binding = 1) uniform usamplerBuffer texels[2];
layout(location = 0) out uint color;

void main() {
    color = texelFetch(texels[1], int(gl_FragCoord.x) + int(gl_FragCoord.y)).x;
}
