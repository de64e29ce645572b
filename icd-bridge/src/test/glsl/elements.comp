#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
// Each invocation loads or stores the element at its index, in one of the ways that buffer_ends.c lists.
layout(local_size_x = 64) in;
layout(constant_id = 0) const int WAY = 0;
layout(buffer_reference, buffer_reference_align = 4) buffer Row { uint words[]; };
layout(push_constant) uniform Pushed { Row row; int back; bool stores; };
layout(binding = 0) buffer Work { int indices[1024]; uvec4 values[1024]; };
layout(binding = 1) buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Shorts { uint16_t shorts[]; };
layout(binding = 1) buffer Words { uint words[]; };
layout(binding = 1) buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) buffer Quads { uvec4 quads[]; };
layout(binding = 2) uniform Table { uvec4 table[1 << 26]; };
layout(binding = 3) uniform usamplerBuffer texels;
layout(binding = 4) writeonly uniform uimageBuffer storageTexels;

void main() {
    uint id = gl_GlobalInvocationID.x;
    int i = indices[id];
    uvec4 value = values[id];
    if (stores) {
        if (WAY == 0) bytes[i] = uint8_t(value.x);
        if (WAY == 1) shorts[i] = uint16_t(value.x);
        if (WAY == 2) words[i] = value.x;
        if (WAY == 3) pairs[i] = value.xy;
        if (WAY == 4) quads[i] = value;
        if (WAY == 5) atomicExchange(words[i], value.x);
        if (WAY == 6) row.words[i + back] = value.x;
        if (WAY == 8) imageStore(storageTexels, i, value);
        return;
    }
    if (WAY == 0) value.x = uint(bytes[i]);
    if (WAY == 1) value.x = uint(shorts[i]);
    if (WAY == 2) value.x = words[i];
    if (WAY == 3) value.xy = pairs[i];
    if (WAY == 4) value = quads[i];
    if (WAY == 5) value.x = atomicOr(words[i], 0);
    if (WAY == 6) value.x = row.words[i + back];
    if (WAY == 7) value = table[i];
    if (WAY == 8) value = texelFetch(texels, i);
    values[id] = value;
}
