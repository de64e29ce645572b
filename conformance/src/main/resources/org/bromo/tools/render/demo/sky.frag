#version 450
#include "world.glsl"
layout(binding = 0) uniform sampler2D noise;
layout(location = 0) in vec2 ray;
layout(location = 0) out vec4 color;

void main() {
    float up = max(ray.y + 0.02, 0);
    vec3 horizon = haze(ray.x);
    vec3 sky = mix(vec3(0.035, 0.12, 0.33), horizon, exp(-up * (15 + 14 * ray.x) * (0.4 + 5 * up)));

    vec2 ceiling = vec2(ray.x + 0.9 * up, 1) / (up + 0.07);
    vec4 cloud = texture(noise, ceiling * vec2(0.075, 0.085) + vec2(0.3, 0.1));
    float fray = texture(noise, ceiling * vec2(0.33, 0.5)).y - 0.5;
    float cover = smoothstep(0.5, 0.8, cloud.x + fray * 0.33) * smoothstep(0.02, 0.09, up);
    color = vec4(expose(mix(sky, horizon * vec3(1.05, 0.8, 0.8) * (0.45 + cloud.z * 0.7), cover * 0.8)), 1);
}
