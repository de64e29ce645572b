#version 450
#extension GL_ARB_sparse_texture2 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1) uniform sampler2D picture;

// The picture is 256 by 128. The invocations step by half a texel across the edge between its two blocks.
void main() {
    uint i = gl_LocalInvocationIndex;
    vec2 at = vec2(126.0 + 0.5 * i, 64.5);
    vec4 fetched, filtered, gathered;
    words[4 * i] = uint(sparseTexelsResidentARB(sparseTexelFetchARB(picture, ivec2(at), 0, fetched)));
    words[4 * i + 1] = uint(sparseTexelsResidentARB(sparseTextureLodARB(picture, at / vec2(256, 128), 0.0, filtered)));
    words[4 * i + 2] = uint(sparseTexelsResidentARB(sparseTextureGatherARB(picture, at / vec2(256, 128), gathered)));
    words[4 * i + 3] = packUnorm4x8(vec4(fetched.r, filtered.g, gathered.w, 0));
}
