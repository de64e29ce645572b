#version 450

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform sampler2D source;
layout(binding = 2) buffer Data { uint total; uint words[]; };
layout(binding = 3, rgba8) uniform writeonly image2D result;

shared vec4 tile[64];

void main() {
    uvec2 place = gl_GlobalInvocationID.xy;
    uint index = min(place.y * 128u + place.x, words.length() - 1);
    tile[gl_LocalInvocationIndex] = unpackUnorm4x8(words[index]) + texelFetch(source, ivec2(place), 0);
    barrier();
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < 8u; i++) {
        sum += tile[gl_LocalInvocationIndex ^ i];
    }
    imageStore(result, ivec2(place), sum / 16.0);
    words[index] = packUnorm4x8(sum / 16.0);
    if (gl_LocalInvocationIndex == 0u) {
        atomicAdd(total, 1u);
    }
}
