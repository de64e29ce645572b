#version 450
layout(push_constant) uniform Camera { mat4 projection; };
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUv;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    position = inPosition;
    normal = inNormal;
    uv = inUv;
    gl_Position = projection * vec4(inPosition, 1);
}
