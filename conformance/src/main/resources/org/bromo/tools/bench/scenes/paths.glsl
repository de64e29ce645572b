#extension GL_EXT_ray_tracing : require
#include "noise.glsl"

// What a ray has found: a surface with its normal and the way on from there, or the light of the sky at a distance of 0.
struct Bounce {
    vec3 color, normal, direction;
    float distance;
    int depth;
};
