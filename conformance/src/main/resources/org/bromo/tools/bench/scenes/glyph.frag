#version 450
layout(push_constant) uniform Sprite { vec4 place, cell, tint; };
layout(binding = 0) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint.rgb, tint.a * texture(atlas, uv).r);
}
