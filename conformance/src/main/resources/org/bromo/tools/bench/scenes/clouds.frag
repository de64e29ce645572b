#version 450
#include "noise.glsl"
layout(push_constant) uniform Clouds { float layers, octaves; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = vec3(0);
    float clear = 1.0;
    for (int layer = 0; layer < int(layers); layer++) {
        vec2 point = (uv - 0.5) * vec2(5.3, 3) * (1.0 + 0.15 * float(layer));
        float density = fractal(point, int(octaves), 8 * layer) - 0.47;
        if (density > 0.0) {
            float lit = clamp(0.7 + 1.2 * (density + 0.47 - fractal(point - 0.15, 2, 8 * layer) * 1.2), 0.2, 1.0);
            float cover = min(5.0 * density, 1.0);
            light += clear * cover * mix(vec3(0.3, 0.33, 0.45), vec3(1, 0.96, 0.9), lit);
            clear *= 1.0 - cover;
            if (clear < 0.004) {
                break;
            }
        }
    }
    color = vec4(light + clear * mix(vec3(0.15, 0.35, 0.75), vec3(0.6, 0.75, 0.9), uv.y), 1);
}
