#version 450
layout(push_constant) uniform Ground { float row, rows; };
layout(location = 0) out vec2 place;

void main() {
    vec2 corner = vec2(gl_VertexIndex / 4 + (gl_VertexIndex & 1), row + float(gl_VertexIndex >> 1 & 1));
    place = vec2(corner.x - 16.0, 2.0 + 32.0 * corner.y / rows);
}
