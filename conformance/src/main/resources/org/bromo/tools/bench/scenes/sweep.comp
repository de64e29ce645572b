// The sweep's compute shaders. SweepPlan puts the version and a case's macros before this text.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require

const uint WORDS = 65536;

layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
layout(push_constant) uniform Pushed { uint rounds; uint dispatch; Words from; Words to; };
layout(binding = 3) readonly buffer Source { uint source[]; };
layout(binding = 4) buffer Result { uint result[]; };
layout(binding = 6) readonly buffer Buffers { uint words[]; } buffers[16];
layout(binding = 8) uniform Uniforms { uvec4 uniforms[256]; };

#define i gl_GlobalInvocationID.x
#define local gl_LocalInvocationIndex
#define REPEAT(count) for (uint k = 0; k < (count); k++)

#if defined(PICTURE)
layout(binding = 5) uniform sampler2D images[16];

void main() {
    vec4 sum = vec4(0);
    REPEAT(PICTURE) sum += texelFetch(images[k], ivec2(local, gl_WorkGroupID.x) * STRIDE, LEVEL);
    result[i] = packUnorm4x8(sum / PICTURE);
}

#elif defined(INTEGER)
void main() {
    INTEGER x = INTEGER(source[i]), y = INTEGER(i);
    REPEAT(2 * rounds) {
        x = x * INTEGER(77) + (y >> 3);
        y = x < y ? y - x : y ^ (x << 1);
    }
    result[i] = uint(x) ^ uint(y) << 8;
}

#elif defined(REAL)
// The iteration contracts, so that rounding errors do not grow.
void main() {
    vec4 start = unpackUnorm4x8(source[i]);
    REAL x = REAL(start.x), y = REAL(start.y), z = REAL(start.z);
    REPEAT(2 * rounds) {
        x = (x * y + z) * REAL(0.5);
        y = max(abs(z - x), REAL(0.25) / (REAL(1) + x));
    }
    result[i] = packUnorm4x8(vec4(x, y, z, 1));
}

#elif defined(NARROW)
layout(binding = 3) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 4) buffer Shorts { uint16_t shorts[]; };

void main() {
    REPEAT(rounds) shorts[2 * i + k % 2] += uint16_t(bytes[i + 64 * k]);
}

#elif defined(STEP)
void main() {
    uint x = source[i];
    REPEAT(rounds) STEP;
    result[i] = x;
}

#elif defined(SCATTER)
// All invocations that write a word write the same value.
void main() {
    REPEAT(rounds) result[(i + 64 * k) * 40503 % WORDS] = (i + 64 * k) % WORDS * 77;
}

#elif defined(PRIVATE)
// A stack with much more room than it needs.
void main() {
    uint stack[256], top = 0, x = source[i];
    stack[0] = x;
    REPEAT(rounds) {
        x = x * 1664525 + stack[top];
        if (x > 1u << 31) stack[++top] = x;
        else if (top > 0) top--;
    }
    result[i] = x;
}

#elif defined(ATOMIC)
layout(binding = 4) buffer Longs { uint64_t longs[]; };

void main() {
    uint x = source[i];
    REPEAT(rounds / 4) {
        x = x * 1664525 + 1;
        uint at = x >> 16;
        ATOMIC;
    }
}

#elif defined(FLOAT_ATOMIC)
layout(binding = 4) buffer Floats { float floats[]; };

// The sums are of small integers, so their order does not matter.
void main() {
    floats[i] = 0;
    memoryBarrierBuffer();
    barrier();
    REPEAT(rounds / 4) atomicAdd(floats[i - local + (source[i] >> k) % 64], float(k + local));
}

#elif defined(SHARED_ATOMIC)
shared uint bins[64];

void main() {
    bins[local] = 0;
    barrier();
    REPEAT(rounds) atomicAdd(bins[(source[i] >> k) % 64], local);
    barrier();
    result[i] = bins[local];
}

#elif defined(SUBGROUP)
#define LANE gl_SubgroupInvocationID
#define QUADS (gl_SubgroupSize / 4)

// The values repeat after four lanes, so that the result does not depend on the subgroup's size.
void main() {
    uint x = source[i - local + LANE % 4] % 256, hash = 0;
    REPEAT(rounds) {
        x = (SUBGROUP + k + LANE % 4 * 50) % 256;
        hash = hash * 31 + x;
    }
    result[i] = hash;
}

#elif defined(SHARED)
shared uint tile[1024];

void main() {
    uint x = source[i];
    REPEAT(16) tile[16 * local + k] = x * (k + 1);
    barrier();
    REPEAT(rounds) x += tile[SHARED];
    result[i] = x;
}

#elif defined(STORAGE) || defined(IMAGE_ATOMIC)
#define PIXEL ivec2(gl_WorkGroupID.x % 64 * 8 + local % 8, gl_WorkGroupID.x / 64 * 8 + local / 8)
#ifdef STORAGE
layout(binding = 7, STORAGE) uniform image2D images[2];

void main() {
    vec4 sum = vec4(0);
    REPEAT(4) sum += imageLoad(images[0], min(PIXEL + ivec2(k % 2, k / 2), 511));
    imageStore(images[1], PIXEL, sum / 4);
}
#else
layout(binding = 7, r32ui) uniform uimage2D images[2];

void main() {
    uint x = imageLoad(images[0], PIXEL).x;
    imageAtomicAdd(images[1], (PIXEL + ivec2(x % 8, x / 8 % 8)) % 512, x);
}
#endif

#elif defined(TINY)
void main() {
    result[64 * dispatch + 64 + local] += result[64 * dispatch + local];
}

#elif defined(TINT)
// Tint clamps each index, guards each division, clears shared memory, and bounds each loop with a 64-bit counter.
shared uint tile[64];

uint divide(uint a, uint b) { return a / (b == 0 ? 1 : b); }
uint remainder(uint a, uint b) { return a - divide(a, b) * (b == 0 ? 1 : b); }

void main() {
    for (uint k = local; k < 64; k += 64) tile[k] = 0;
    barrier();
    uint x = source[min(i, uint(source.length()) - 1)], k = 0;
    tile[min(local, 63)] = x;
    barrier();
    uvec2 left = uvec2(0xffffffff);
    while (true) {
        if (all(equal(left, uvec2(0)))) break;
        if (!(k < rounds)) break;
        uint row = divide(i, rounds), column = remainder(i, rounds);
        x += source[min(row * rounds + k, uint(source.length()) - 1)] * tile[min(column + k, 63)];
        left.x -= 1;
        left.y -= uint(left.x == 0xffffffff);
        k++;
    }
    result[min(i, uint(result.length()) - 1)] = x;
}
#endif
