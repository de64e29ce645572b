#version 460
#include "paths.glsl"

layout(location = 0) rayPayloadInEXT Bounce bounce;

void main() {
    bounce.color = vec3(0.6, 0.7, 0.8) - 0.2 * gl_WorldRayDirectionEXT.y;
    bounce.distance = 0.0;
}
