#version 460
#include "paths.glsl"

layout(constant_id = 0) const int MATERIAL = 0;
layout(binding = 4) readonly buffer Triangles { float normals[]; };
layout(location = 0) rayPayloadInEXT Bounce bounce;

const int PATTERN = MATERIAL % 4, FINISH = MATERIAL / 4 % 3;

float pattern(vec3 point) {
    switch (PATTERN) {
    case 0: return fractal(3.0 * point.xy + point.z, 2 + MATERIAL / 24, MATERIAL);
    case 1: return 0.5 + 0.5 * sin(9.0 * point.x + 5.0 * noise(3.0 * point.yz, MATERIAL));
    case 2: return smoothstep(0.2, 0.6, length(fract(2.5 * point) - 0.5));
    default: return abs(2.0 * fract(3.0 * length(point)) - 1.0);
    }
}

// A surface is matt, a rough mirror, or matt under a varnish.
vec3 scatter(vec3 normal) {
    ivec3 seed = ivec3(gl_LaunchIDEXT.xy, 4 * bounce.depth);
    vec3 spread = vec3(hash(seed), hash(seed + ivec3(0, 0, 1)), hash(seed + ivec3(0, 0, 2))) - 0.5;
    vec3 mirrored = reflect(gl_WorldRayDirectionEXT, normal);
    switch (FINISH) {
    case 0: return normal + spread;
    case 1: return mirrored + 0.01 * float(MATERIAL) * spread;
    default:
        float fresnel = 0.1 + 0.9 * pow(1.0 - 0.99 * abs(dot(normal, gl_WorldRayDirectionEXT)), 5.0);
        return hash(seed + ivec3(0, 0, 3)) < fresnel ? mirrored : normal + spread;
    }
}

void main() {
    int first = 3 * gl_PrimitiveID;
    vec3 normal = normalize(gl_ObjectToWorldEXT * vec4(normals[first], normals[first + 1], normals[first + 2], 0.0));
    vec3 tint = 0.65 + 0.3 * cos(float(MATERIAL) + vec3(0.0, 2.0, 4.0));
    bounce.color = tint * mix(0.5, 1.0, pattern(gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT));
    bounce.normal = normal;
    bounce.direction = normalize(scatter(normal));
    bounce.distance = gl_HitTEXT;
}
