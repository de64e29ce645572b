#version 450
layout(location = 0) in vec4 corner;
layout(location = 0) out float passed;

void main() {
    passed = 0;
    gl_Position = corner; // attribute
}
