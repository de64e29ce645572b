#version 450
#include "world.glsl"
layout(binding = 0) uniform sampler2D noise;
layout(location = 0) in vec3 plume;
layout(location = 0) out vec4 color;

float density(vec2 at) {
    float billow = texture(noise, at * 0.62 + plume.z).x - 0.5;
    float across = (at.x - 0.5 * at.y * at.y) / (0.07 + 0.24 * at.y);
    return 1 - across * across + billow * (1.2 + 2.4 * at.y) - 1.25 * at.y * at.y;
}

void main() {
    float here = density(plume.xy);
    float towardsSun = density(plume.xy + vec2(plume.z > 0 ? 0.025 : -0.025, 0.012));
    float sun = smoothstep(-0.55, 0.55, here - towardsSun);
    float alpha = smoothstep(0, 1, here) * (1 - smoothstep(0.6, 1, plume.y));
    color = vec4(expose(SKYLIGHT * 0.7 + SUNLIGHT * (0.06 + 0.36 * sun)), alpha * 0.92);
}
