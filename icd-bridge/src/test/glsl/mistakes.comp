#version 450
#extension GL_EXT_buffer_reference : require
// The jobs of mistakes.h. ResourceChecksTest finds each line by its comment.
layout(local_size_x = 64) in;
layout(constant_id = 0) const int JOB = 0;
layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Pushed { Words address; uint number; };
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 0) buffer Floats { vec4 floats[]; };
layout(binding = 2) uniform Table { uint first; };
layout(binding = 3) uniform sampler2D source;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4, rgba8) uniform image2D picture;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (JOB == 0) a[i + number] = i; // write_a
    if (JOB == 1) b[i] = a[i + number]; // read_a
    if (JOB == 2) b[i] = first; // read_uniform
    if (JOB == 3) b[i] = address.words[i]; // read_address
    if (JOB == 4) b[i] = uint(textureLod(source, vec2(i / 64.0, 0.5), 0).x); // sample
    if (JOB == 5) if (gl_LocalInvocationIndex == 0) a[0] += 1; // increment
    if (JOB == 6) atomicAdd(a[0], 1); // atomic
    if (JOB == 7) a[0] = i * number; // store_one
    if (JOB == 8) {
        uint next = a[(i + 1) % 64]; // neighbour
        if (number == 1) barrier();
        a[i] += next; // shift
    }
    if (JOB == 9) imageStore(picture, ivec2(i % 16, 0), vec4(i % number / 64.0)); // image_store
    if (JOB == 10) {
        atomicAdd(a[0], 1); // count
        b[i] = number == 1 ? atomicOr(a[0], 0) : a[0]; // peek
    }
    if (JOB == 11) {
        vec4 whole = floats[0]; // vector
        b[i] = uint(number == 1 ? whole.x : whole.w);
    }
    if (JOB == 12) floats[i] = vec4(0, 0, 0, exp(float(number))); // exp
    if (JOB == 13 && gl_LocalInvocationIndex == 0) {
        a[1 + gl_WorkGroupID.x] = 7; // publish
        if (atomicAdd(a[0], 1) == gl_NumWorkGroups.x - 1) b[0] = a[1]; // collect
    }
    if (JOB == 14) b[i] = uint(textureLod(sky, vec3(i & 1, i >> 1 & 1, 0) * 2 - vec3(1, 1, 1.0001), 0).x); // corners
}
