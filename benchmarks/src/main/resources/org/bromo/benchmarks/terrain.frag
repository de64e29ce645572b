#version 450
// Lit fractal terrain: arithmetic only, with no memory access and no divergence.
layout(location = 0) out vec4 color;

float hash(vec2 cell) {
    vec3 p = fract(cell.xyx * vec3(0.1271, 0.3117, 0.0747));
    p += dot(p, p.yzx + 19.19);
    return fract((p.x + p.y) * p.z);
}

// A height, and its slope on both axes.
vec3 noise(vec2 p) {
    vec2 cell = floor(p);
    vec2 f = p - cell;
    vec2 blend = f * f * (3.0 - 2.0 * f);
    float a = hash(cell);
    float b = hash(cell + vec2(1, 0)) - a;
    float c = hash(cell + vec2(0, 1)) - a;
    float d = hash(cell + vec2(1, 1)) - a - b - c;
    return vec3(a + b * blend.x + c * blend.y + d * blend.x * blend.y, 6.0 * f * (1.0 - f) * (vec2(b, c) + d * blend.yx));
}

void main() {
    vec2 p = gl_FragCoord.xy / 64.0;
    vec3 ground = vec3(0);
    float weight = 0.5;
    for (int octave = 0; octave < 6; octave++) {
        ground += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.5;
    }
    vec3 normal = normalize(vec3(-ground.yz, 1));
    float light = max(dot(normal, normalize(vec3(1, 2, 3))), 0.0);
    vec3 albedo = mix(vec3(0.2, 0.4, 0.1), vec3(0.9), smoothstep(0.4, 0.7, ground.x));
    color = vec4(sqrt(albedo * (0.1 + light)), 1);
}
