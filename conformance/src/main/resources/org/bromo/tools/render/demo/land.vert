#version 450
#include "world.glsl"
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 cell;
layout(location = 0) out vec3 world;
layout(location = 1) out vec2 place;

void main() {
    world = position;
    place = cell;
    gl_Position = project(position);
}
