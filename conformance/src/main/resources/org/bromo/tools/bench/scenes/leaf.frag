#version 450
layout(binding = 0) uniform sampler2D leaf;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 texel = texture(leaf, uv);
    if (texel.a < 0.5) {
        discard;
    }
    float light = 0.35 + 0.65 * abs(dot(normalize(normal), vec3(-0.48, -0.6, -0.64)));
    color = vec4(mix(texel.rgb * light, vec3(0.125, 0.2, 0.25), smoothstep(-3.0, 6.0, position.z)), 1);
}
