// The sweep's fragment shaders. SweepPlan puts the version and a case's macros before this text.
#extension GL_EXT_nonuniform_qualifier : require

#ifndef TARGETS
#define TARGETS 1
#endif

#ifndef QUALIFIER
#define QUALIFIER
#endif

layout(location = 0) in vec2 uv;
layout(location = 1) QUALIFIER in vec4 tint;
#if TARGETS > 0
layout(location = 0) out vec4 colors[TARGETS];
#endif
layout(binding = 8) uniform Uniforms { uvec4 uniforms[256]; };

const mat2 TURN = mat2(0.96, 0.28, -0.28, 0.96);

#if defined(READ)
#ifdef SAMPLER
layout(binding = 0) uniform SAMPLER image;
#else
layout(binding = 5) uniform sampler2D images[16];
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0);
    for (int k = 0; k < 4; k++) {
        vec2 p = TURN * uv + 0.13 * k;
        sum += READ;
    }
    colors[0] = sum / 4;
}

#elif defined(ZINK)
// zink keeps every value as an unsigned integer, and reads uniforms word by word.
layout(binding = 0) uniform sampler2D image;

#define F uintBitsToFloat
#define U floatBitsToUint

uint word(uint at) { return uniforms[at / 4][at % 4] >> 9 | 0x3f000000; }

void main() {
    uvec4 texel = U(texture(image, F(U(TURN * uv)))), sum = uvec4(0);
    uint k = 0;
    while (true) {
        if (int(k) >= 4) break;
        uvec3 toLight = U(F(uvec3(word(4 * k), word(4 * k + 1), word(4 * k + 2))) - F(U(tint.xyz)));
        uint scale = U(inversesqrt(F(U(dot(F(toLight), F(toLight))))));
        uint facing = U(dot(F(U(F(toLight) * F(scale))), F(texel.xyz)));
        uint lit = F(facing) < 0 ? 0 : U(F(facing) * F(word(4 * k + 3)));
        sum = U(F(sum) + F(U(F(texel) * F(lit))));
        k++;
    }
    colors[0] = F(U(F(sum) * 0.25));
}

#elif defined(NAGA)
// naga separates images from samplers, keeps values in variables, and steps a loop at its top behind a flag.
layout(binding = 9) uniform texture2D image;
layout(binding = 10) uniform sampler filtering;

struct Light { vec4 place; vec4 color; };

Light light(uint k) {
    uvec4 words = uniforms[min(k, 255)];
    return Light(unpackUnorm4x8(words.x), unpackUnorm4x8(words.y));
}

void main() {
    vec4 sum = vec4(0);
    Light lights[4] = Light[4](light(0), light(1), light(2), light(3));
    uint k = 0;
    uvec2 left = uvec2(0xffffffff);
    bool first = true;
    while (true) {
        if (all(equal(left, uvec2(0)))) break;
        left -= uvec2(left.y == 0, 1);
        if (!first) k++;
        first = false;
        if (k >= 4) break;
        Light each = lights[min(k, 3)];
        float near = max(1 - distance(each.place.xy, uv), 0);
        sum += near * each.color * texture(sampler2D(image, filtering), TURN * uv + each.place.zw);
    }
    colors[0] = sum;
}

#else
void main() {
#ifdef DISCARDS
    if (tint.a < 0.3) discard;
#endif
#ifdef WRITES_DEPTH
    gl_FragDepth = tint.z * tint.z;
#endif
#if TARGETS > 0
    colors[0] = tint;
#endif
#ifdef DERIVES
    colors[0].r += fwidth(tint.g);
#endif
#if TARGETS == 4
    colors[1] = tint.yzwx;
    colors[2] = tint.zwxy;
    colors[3] = tint.wxyz;
#endif
}
#endif
