#version 450

layout(binding = 0) uniform Camera { mat4 projection; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 coordinates;
layout(location = 2) flat out int material;

const vec2 SHIFTS[2] = vec2[](vec2(0.0), vec2(0.1, -0.1));

void main() {
    gl_Position = projection * vec4(position.xy + SHIFTS[gl_InstanceIndex], position.z, 1.0);
    normal = mat3(projection) * cross(position, vec3(sin(position.x), cos(position.y), 1.0));
    coordinates = position.xy * 1.5;
    material = gl_VertexIndex % 3;
}
