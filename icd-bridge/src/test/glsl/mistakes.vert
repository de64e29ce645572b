#version 450
// The jobs of mistakes.h. ResourceChecksTest finds each line by its comment.
layout(constant_id = 0) const int JOB = 0;
layout(push_constant) uniform Pushed { layout(offset = 8) uint number; };
layout(binding = 0) readonly buffer Floats { vec4 floats[]; };
layout(location = 0) out float passed;

void main() {
    passed = 0;
    vec4 corner = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0.5, 1);
    if (JOB == 1) corner.x += floats[0].w * 0.5 - floats[1].w * 0.5; // weight
    if (JOB == 2) passed = exp(float(number)); // varying
    gl_Position = corner; // position
}
