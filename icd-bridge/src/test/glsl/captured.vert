#version 450
layout(location = 31) in uvec4 element;
layout(location = 0, xfb_buffer = 3, xfb_offset = 0, xfb_stride = 16) out uvec4 captured;
layout(constant_id = 0) const bool OWN_INDEX = false;
void main() {
    captured = OWN_INDEX ? uvec4(gl_VertexIndex, gl_InstanceIndex, 0, 0) : element;
    gl_PointSize = 1;
}
