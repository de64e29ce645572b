#version 450
#extension GL_ARB_shader_viewport_layer_array : require
// Covers the last viewport, in the layer that the instance names.
void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    gl_Layer = gl_InstanceIndex;
    gl_ViewportIndex = 15;
}
