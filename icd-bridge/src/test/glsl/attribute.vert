#version 450
layout(location = 0) in vec4 shift;

void main() {
    gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1) + shift;
}
