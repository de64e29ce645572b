#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Far { uint words[]; };
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uvec2 address; uvec2 results; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint distant = lane << 24;
    Far(results).words[lane] = words[lane] | words[distant] | Far(address).words[lane] | Far(address).words[distant];
    words[lane] = 1;
    words[distant] = 1;
    Far(address).words[lane] = 1;
    atomicAdd(Far(address).words[distant], 1);
}
