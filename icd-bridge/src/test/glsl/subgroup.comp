#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint size; uint lanes; };

void main() {
    size = gl_SubgroupSize;
    lanes = subgroupAdd(1);
}
