#version 450
layout(local_size_x = 128) in;
layout(binding = 3) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 4) writeonly buffer Pulls { uint pulls[]; };

shared vec4 tile[128];

void main() {
    vec3 own = bodies[gl_GlobalInvocationID.x].xyz, pull = vec3(0);
    for (uint first = 0; first < bodies.length(); first += 128) {
        tile[gl_LocalInvocationIndex] = bodies[first + gl_LocalInvocationIndex];
        barrier();
        for (uint i = 0; i < 128; i++) {
            vec3 apart = tile[i].xyz - own;
            float inverse = inversesqrt(dot(apart, apart) + 0.01);
            pull += apart * (tile[i].w * inverse * inverse * inverse);
        }
        barrier();
    }
    pulls[gl_GlobalInvocationID.x] = packUnorm4x8(vec4(0.5 + 0.5 * pull, 1));
}
