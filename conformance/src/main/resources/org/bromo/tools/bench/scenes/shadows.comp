#version 460
#extension GL_EXT_ray_query : require
#include "noise.glsl"

layout(local_size_x = 64) in;
layout(binding = 3) writeonly buffer Picture { uint pixels[]; };
layout(binding = 4) readonly buffer Triangles { float normals[]; };
layout(binding = 11) uniform accelerationStructureEXT scene;
layout(push_constant) uniform Frame { vec2 size; };

const vec3 EYE = vec3(0.0, 0.0, -8.0), SUN = vec3(0.48, -0.64, -0.6);

bool isBlocked(vec3 origin, vec3 direction, float reach) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 255, origin, 0.0, direction, reach);
    while (rayQueryProceedEXT(query)) {}
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

// Each pixel has a ray from the eye. A hit has one to the sun, and two that go anywhere to find how open the sky is.
vec3 shade(ivec2 pixel) {
    vec3 direction = normalize(vec3((vec2(pixel) + 0.5 - 0.5 * size) / size.x, 0.9));
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 255, EYE, 0.0, direction, 100.0);
    while (rayQueryProceedEXT(query)) {}
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return vec3(0.5, 0.6, 0.8) + 0.5 * direction.y;
    }
    int first = 3 * rayQueryGetIntersectionPrimitiveIndexEXT(query, true);
    vec3 normal = vec3(normals[first], normals[first + 1], normals[first + 2]);
    normal = normalize(rayQueryGetIntersectionObjectToWorldEXT(query, true) * vec4(normal, 0.0));
    vec3 point = EYE + direction * rayQueryGetIntersectionTEXT(query, true) + 0.01 * normal;
    float light = dot(normal, SUN) > 0.0 && !isBlocked(point, SUN, 100.0) ? 0.2 + 0.6 * dot(normal, SUN) : 0.2;
    for (int i = 0; i < 6; i += 3) {
        vec3 spread = vec3(hash(ivec3(pixel, i)), hash(ivec3(pixel, i + 1)), hash(ivec3(pixel, i + 2))) - 0.5;
        light += isBlocked(point, normal + spread, 3.0) ? 0.0 : 0.1;
    }
    return light * (0.7 + 0.3 * cos(float(rayQueryGetIntersectionInstanceIdEXT(query, true)) + vec3(0.0, 2.0, 4.0)));
}

void main() {
    int index = int(gl_GlobalInvocationID.x), width = int(size.x);
    if (index < pixels.length()) {
        pixels[index] = packUnorm4x8(vec4(shade(ivec2(index % width, index / width)), 1.0));
    }
}
