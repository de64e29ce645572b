#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in float height;
layout(location = 0) out vec4 color;

void main() {
    float light = 0.2 + 0.8 * max(dot(normalize(normal), vec3(-0.6, 0.64, -0.48)), 0.0);
    color = vec4(light * mix(vec3(0.3, 0.6, 0.25), vec3(0.9, 0.85, 0.75), smoothstep(-0.6, 1.0, height)), 1);
}
