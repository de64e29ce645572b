// Integer hashes, since drivers differ in the sine of a large number.
float hash(ivec3 cell) {
    uint bits = uint(cell.x) * 0x8da6b343u ^ uint(cell.y) * 0xd8163841u ^ uint(cell.z) * 0xcb1ab31fu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float(bits >> 8) / 16777216.0;
}

float noise(vec2 point, int seed) {
    ivec3 cell = ivec3(floor(point), seed);
    vec2 share = fract(point);
    share *= share * (3.0 - 2.0 * share);
    return mix(mix(hash(cell), hash(cell + ivec3(1, 0, 0)), share.x),
               mix(hash(cell + ivec3(0, 1, 0)), hash(cell + ivec3(1, 1, 0)), share.x), share.y);
}

float fractal(vec2 point, int octaves, int seed) {
    float sum = 0.0, weight = 0.5;
    for (int i = 0; i < octaves; i++) {
        sum += weight * noise(point, seed + i);
        point = mat2(1.6, 1.2, -1.2, 1.6) * point;
        weight *= 0.5;
    }
    return sum;
}
