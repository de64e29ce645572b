#version 450
#include "noise.glsl"
layout(constant_id = 0) const int MATERIAL = 0;
layout(push_constant) uniform Sprite { vec4 place, cell, tint; };
layout(binding = 0) uniform sampler2D grain;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const int PATTERN = MATERIAL % 5, LIGHTING = MATERIAL / 5 % 4, LAMPS = 1 + MATERIAL / 20 % 3;

float pattern(vec2 point) {
    switch (PATTERN) {
    case 0: return texture(grain, point * 0.3).r;
    case 1: return fractal(point * 4.0, 2 + LAMPS, MATERIAL);
    case 2: return 0.5 + 0.5 * sin(9.0 * point.x + 5.0 * noise(point * 3.0, MATERIAL));
    case 3: return smoothstep(0.2, 0.4, length(fract(point * 2.5) - 0.5));
    default: return abs(2.0 * fract(3.0 * length(point) + texture(grain, point * 0.2).g) - 1.0);
    }
}

vec3 shade(vec3 base, vec3 normal, vec3 lamp) {
    float facing = max(dot(normal, lamp), 0.0);
    switch (LIGHTING) {
    case 0: return base * facing;
    case 1: return base * facing + pow(max(reflect(-lamp, normal).z, 0.0), 8.0 + float(MATERIAL % 53));
    case 2: return base * (0.3 + 0.7 * smoothstep(0.3, 0.5, facing));
    default: return base * facing + vec3(0.4, 0.6, 1) * exp(-4.0 * normal.z);
    }
}

void main() {
    float radius = length(uv);
    vec3 normal = normalize(vec3(uv, sqrt(max(1.0 - radius * radius, 0.01))));
    vec3 base = tint.rgb * mix(0.3 + 0.0001 * float(MATERIAL), 1.0, pattern(uv));
    vec3 sum = vec3(0);
    for (int i = 0; i < LAMPS; i++) {
        float angle = 2.1 * float(i) + 0.1 * float(MATERIAL % 31);
        sum += shade(base, normal, normalize(vec3(cos(angle), sin(angle), 1.3)));
    }
    color = vec4(0.1 * base + sum / float(LAMPS), 1.0 - smoothstep(0.93, 1.0, radius));
}
