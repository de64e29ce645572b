#version 450
layout(quads, equal_spacing, cw) in;
layout(location = 0) in vec2 corner[];
layout(location = 0) out vec3 normal;
layout(location = 1) out float height;

void main() {
    vec2 place = mix(mix(corner[0], corner[1], gl_TessCoord.x), mix(corner[2], corner[3], gl_TessCoord.x), gl_TessCoord.y);
    vec2 wave = vec2(0.5, 0.3), slope = vec2(0);
    float size = 0.6;
    height = 0.0;
    for (int i = 0; i < 4; i++) {
        height += size * sin(dot(wave, place));
        slope += size * cos(dot(wave, place)) * wave;
        wave = mat2(0.6, 1.8, -1.8, 0.6) * wave;
        size *= 0.45;
    }
    normal = vec3(-slope.x, 1, -slope.y);

    // The eye is 4 units up, and looks down along z.
    vec3 view = vec3(place.x, mat2(0.92, 0.39, -0.39, 0.92) * vec2(4.0 - height, place.y));
    gl_Position = vec4(1.2 * view.x, 2.13 * view.y, 1.025 * (view.z - 1.0), view.z);
}
