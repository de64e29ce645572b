#version 460
#extension GL_EXT_ray_query : require

// Each invocation shoots along z at its own cell of an 8 by 8 grid, and stores a digit for each candidate's instance.
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint VARIANT = 0;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Pushed { uvec2 scene; float startZ; };

void main() {
    rayQueryEXT queries[2];
    uint i = gl_LocalInvocationIndex & 1u, found = 0;
    vec3 origin = vec3(vec2(gl_LocalInvocationID.xy) + vec2(0.25, 0.5), startZ);
    rayQueryInitializeEXT(queries[i], accelerationStructureEXT(scene), gl_RayFlagsNoOpaqueEXT, 255, origin, 0, vec3(0, 0, 1), 100);
    while (rayQueryProceedEXT(queries[i])) {
        found = 10u * found + 1u + uint(rayQueryGetIntersectionInstanceIdEXT(queries[i], false));
    }
    if (VARIANT == 1u) {
        found = uint(rayQueryGetIntersectionPrimitiveIndexEXT(queries[i], true));
    } else if (VARIANT == 2u) {
        rayQueryConfirmIntersectionEXT(queries[i]);
    } else if (VARIANT == 3u) {
        rayQueryProceedEXT(queries[1u - i]);
    } else if (VARIANT == 4u) {
        found += words[gl_LocalInvocationIndex];
    }
    words[gl_LocalInvocationIndex] = found;
}
