#version 450
// The last workgroup to finish reads what all have written. The memory barriers and the atomic order that.
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };

void main() {
    a[1 + gl_WorkGroupID.x] = 7;
    memoryBarrierBuffer();
    if (atomicAdd(a[0], 1) == gl_NumWorkGroups.x - 1) {
        memoryBarrierBuffer();
        b[0] = a[1] + a[2];
    }
}
