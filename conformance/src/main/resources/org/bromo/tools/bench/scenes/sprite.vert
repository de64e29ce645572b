#version 450
layout(push_constant) uniform Sprite { vec4 place, cell, tint; };
layout(location = 0) out vec2 uv;

const vec2 CORNERS[] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

void main() {
    vec2 corner = CORNERS[gl_VertexIndex];
    uv = cell.xy + corner * cell.zw;
    gl_Position = vec4((place.xy + corner * place.zw) * 2.0 - 1.0, 0, 1);
}
