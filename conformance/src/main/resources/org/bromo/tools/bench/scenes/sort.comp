#version 450
// One stage of a bitonic sort. A workgroup does all those of a merge that stay within its 512 keys in shared memory.
layout(local_size_x = 256) in;
layout(push_constant) uniform Stage { float runLength, mergeLength, firstGap; };
layout(binding = 3) buffer Keys { uint keys[]; };

shared uint near[512];

uint lowerOf(uint pair, uint gap) {
    return 2 * pair - (pair & (gap - 1));
}

bool ascends(uint index) {
    return mergeLength == runLength || (index & uint(mergeLength)) == 0;
}

void main() {
    uint gap = uint(firstGap), own = gl_LocalInvocationIndex, base = 512 * gl_WorkGroupID.x;
    if (gap > 256) {
        uint low = lowerOf(gl_GlobalInvocationID.x, gap), a = keys[low], b = keys[low + gap];
        if (a > b == ascends(low)) {
            keys[low] = b;
            keys[low + gap] = a;
        }
        return;
    }
    near[own] = keys[base + own];
    near[own + 256] = keys[base + own + 256];
    for (; gap > 0; gap >>= 1) {
        barrier();
        uint low = lowerOf(own, gap), a = near[low], b = near[low + gap];
        if (a > b == ascends(base + low)) {
            near[low] = b;
            near[low + gap] = a;
        }
    }
    barrier();
    keys[base + own] = near[own];
    keys[base + own + 256] = near[own + 256];
}
