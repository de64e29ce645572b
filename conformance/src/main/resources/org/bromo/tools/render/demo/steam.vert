#version 450
#include "world.glsl"
layout(location = 0) out vec3 plume;

// The foot and the height of each plume, the far one first.
const vec4 PLUMES[] = {vec4(-0.4, 3.95, 26, 0.95), vec4(-1.75, 0.3, 9, 1.55)};

void main() {
    vec4 foot = PLUMES[gl_InstanceIndex];
    plume = vec3((gl_VertexIndex & 1) * 1.3 - 0.35, gl_VertexIndex >> 1, gl_InstanceIndex * 0.37);
    gl_Position = project(foot.xyz + vec3(plume.xy, 0) * foot.w * vec3(gl_InstanceIndex == 0 ? 1.6 : -1, 1, 1));
}
