#version 450
#include "world.glsl"
layout(binding = 0) uniform sampler2D noise;
layout(binding = 1) uniform sampler2D relief;
layout(location = 0) in vec3 world;
layout(location = 1) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    vec4 ground = texture(relief, place);
    vec4 grain = texture(noise, vec2(world.x, world.z * 0.45 + world.y) * 3.4) - 0.5;
    vec2 drift = world.xz * vec2(0.14, 0.15) + world.y * 0.1;
    vec4 wisp = texture(noise, drift) - 0.5;

    vec2 lean = ground.xy * 2 - 1;
    vec3 normal = vec3(lean.x, sqrt(max(1 - dot(lean, lean), 0)), lean.y);
    normal = normalize(normal + grain.xyz * 0.55);

    // Ash covers the active crater and the far summit; the rest is overgrown.
    float ash = max(1 - smoothstep(1.3, 2.3, distance(world.xz, vec2(-1.75, 9))), smoothstep(1.7, 2.6, world.y));
    float dry = smoothstep(0.25, 1.05, ground.w + grain.w * 0.7 + wisp.z * 0.6);
    vec3 plants = mix(vec3(0.04, 0.072, 0.03), vec3(0.2, 0.17, 0.065), dry);
    vec3 albedo = mix(plants, vec3(0.22, 0.185, 0.165) * (0.6 + 0.8 * ground.w + grain.w * 0.5), ash);
    vec3 ambient = SKYLIGHT * (0.3 + 0.6 * normal.y) * (0.4 + 1.2 * ground.w);
    vec3 seen = albedo * (SUNLIGHT * ground.z * max(dot(normal, SUN), 0) + ambient);

    vec3 air = haze(world.x / world.z);
    float mistTop = 0.17 + 0.012 * (world.z - 7) + wisp.x * 0.3;
    float mist = 1 - smoothstep(-0.25, 1, world.y / mistTop);
    float facing = wisp.x - texture(noise, drift + vec2(-0.012, 0.004)).x + 0.5;
    float glow = max(0.16 + facing * 0.6 + wisp.x * 0.16 - 0.14 * world.x / world.z, 0.02);
    vec3 mistLight = SKYLIGHT * (0.55 + wisp.x * 0.4) + SUNLIGHT * ground.z * glow;
    seen = mix(seen, mistLight, mist);

    float far = max(world.z - 6.5, 0);
    float veil = 1 - exp(-far * (0.012 + 0.05 * exp(-0.75 * world.y)));
    color = vec4(expose(mix(seen, mix(SKYLIGHT * 0.7, air, veil * 0.8 + 0.1), veil)), 1);
}
