#version 450
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float light = 0.2 + 0.8 * max(dot(normalize(normal), vec3(-0.48, -0.6, -0.64)), 0.0);
    color = vec4(light * mix(vec3(0.95, 0.55, 0.2), vec3(0.3, 0.7, 0.9), abs(2.0 * uv.x - 1.0)), 1);
}
