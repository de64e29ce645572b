#version 450
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 inOffset;
layout(location = 2) in vec3 inShape;
layout(location = 3) in vec4 inFill;
layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec3 shape;
layout(location = 2) out vec4 fill;

void main() {
    offset = inOffset;
    shape = inShape;
    fill = inFill;
    gl_Position = vec4(position * 2.0 - 1.0, 0, 1);
}
