#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint KIND = 0;

// The pushed set has the results, and the last has an embedded sampler.
layout(set = 0, binding = 0) buffer Results { uvec2 results[]; };
layout(set = 0, binding = 1) uniform usamplerBuffer pushed;
layout(set = 2, binding = 0) uniform sampler embedded;

// The set in the descriptor buffer has an inline block, and a mutable array that is seen as every type.
layout(set = 1, binding = 0) uniform Inline { uint first; uint second; };
layout(set = 1, binding = 1) buffer Words { uint words[]; } buffers[];
layout(set = 1, binding = 1) uniform usamplerBuffer texels[];
layout(set = 1, binding = 1) uniform utextureBuffer sparse[];
layout(set = 1, binding = 1, r32ui) uniform uimageBuffer counters[];
layout(set = 1, binding = 1) uniform usampler2D pictures[];
layout(set = 1, binding = 1) uniform utexture2D textures[];
layout(set = 1, binding = 1, r32ui) uniform uimage2D images[];

layout(push_constant) uniform Push { uint start; uint count; int at; };

// GLSL has no sparse fetch from a texel buffer.
struct Sparse { int code; uvec4 texel; };
spirv_instruction(capabilities = [41], id = 313) Sparse sparseFetch(utextureBuffer from, int x);
spirv_instruction(id = 316) bool isResident(int code);

uvec2 fetch(usamplerBuffer from) {
    return uvec2(texelFetch(from, at).x, textureSize(from));
}

// Each invocation reads one element of the array, and gives a value and a size.
void main() {
    uint lane = gl_GlobalInvocationID.x;
    if (lane >= count) {
        return;
    }
    nonuniformEXT uint i = start + lane;
    uvec2 found;
    if (KIND == 0) {
        found = uvec2(buffers[nonuniformEXT(i)].words[at], buffers[nonuniformEXT(i)].words.length());
    } else if (KIND == 1) {
        found = uvec2(texelFetch(texels[nonuniformEXT(i)], at).x, textureSize(texels[nonuniformEXT(i)]));
    } else if (KIND == 2) {
        found = uvec2(imageAtomicAdd(counters[nonuniformEXT(i)], at, 1), imageSize(counters[nonuniformEXT(i)]));
    } else if (KIND == 3) {
        found = uvec2(textureLod(pictures[nonuniformEXT(i)], vec2(0), 0).x, textureSize(pictures[nonuniformEXT(i)], 0).x);
    } else if (KIND == 4) {
        found.x = textureLod(nonuniformEXT(usampler2D(textures[nonuniformEXT(i)], embedded)), vec2(0), 0).x;
        found.y = textureSize(textures[nonuniformEXT(i)], 0).x;
    } else if (KIND == 5) {
        found = uvec2(imageLoad(images[nonuniformEXT(i)], ivec2(0)).x, imageSize(images[nonuniformEXT(i)]).x);
    } else if (KIND == 6) {
        found = uvec2(first, second);
    } else if (KIND == 7) {
        Sparse result = sparseFetch(sparse[0], at);
        found = uvec2(result.texel.x, isResident(result.code));
    } else {
        found = uvec2(fetch(pushed).x, fetch(texels[0]).x);
    }
    results[lane] = found;
}
