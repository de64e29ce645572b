#version 450
#include "world.glsl"
layout(location = 0) out vec2 ray;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1;
    ray = (corner - vec2(0, HORIZON)) * HALF_VIEW;
    gl_Position = vec4(corner, 1, 1);
}
