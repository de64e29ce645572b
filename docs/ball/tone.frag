#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform texture2D scene;
layout(location = 0) out vec4 color;
void main() {
    vec3 radiance = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb;
    color = vec4(radiance / (radiance + 1), 1);
}
