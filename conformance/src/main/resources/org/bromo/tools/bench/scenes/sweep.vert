// The sweep's vertex shaders. SweepPlan puts the version and a case's macros before this text.
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

vec4 random(uint seed) {
    uint x = (seed + 1) * 2654435761u;
    x = (x ^ x >> 15) * 2246822519u;
    return unpackUnorm4x8(x ^ x >> 13);
}

void main() {
    uint index = gl_VertexIndex;
    uv = vec2(index & 1, index >> 1) * 2;
    tint = vec4(uv, 0, 1);
#if defined(SHEETS)
    tint = random(index);
    vec2 corner = vec2(index % 3 == 1, index % 3 == 2) - 0.3;
    gl_Position = vec4(random(index / 3 + 999).xy * 2 - 1 + corner * 0.8 + tint.xy * 0.1, tint.z, 1);
#elif defined(LINES)
    // Vulkan leaves drivers room at the edges of a line, so these overlap and their colour follows the place.
    vec2 at = random(index / 2).xy * 2.1 - 1.05 + random(index + 99999).xy * 0.3 - 0.15;
    tint = vec4(0.5 + at / 2.5, 0, 1);
    gl_Position = vec4(at, 0, 1);
#elif defined(POINTS)
    tint = random(index);
    gl_PointSize = POINTS;
    gl_Position = vec4((floor(tint.xy * 510 + tint.zw * 1.9) + 0.4) / 256 - 1, 0, 1);
#elif defined(CORNER)
    gl_Position = vec4(uv * 2 * CORNER - 1, 0, 1);
#else
    gl_Position = vec4(uv * 2 - 1, 0, 1);
#endif
}
