#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
// The last invocation of the last workgroup reports the last of each thing that a limit counts.
layout(local_size_x_id = 0) in;
layout(buffer_reference) buffer Word { uint word; };
layout(push_constant) uniform Pushed { Word allocated; uint descriptor; layout(offset = 252) uint last; };
layout(binding = 0) buffer Results { uint results[]; } all[];
shared uint words[16384];

void main() {
    if (gl_LocalInvocationIndex == 0) words[16383] = last;
    barrier();
    if (gl_WorkGroupID == gl_NumWorkGroups - 1 && gl_LocalInvocationIndex == gl_WorkGroupSize.x - 1) {
        all[descriptor].results[0] = gl_WorkGroupID.x + gl_WorkGroupID.y + gl_WorkGroupID.z + gl_LocalInvocationIndex;
        all[descriptor].results[1] = words[16383];
        all[descriptor].results[2] = allocated.word;
    }
}
