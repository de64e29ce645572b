#version 450
layout(constant_id = 0) const uint SEED = 0;
layout(push_constant) uniform Push { uint frame; };
layout(location = 0) out uint colour;

void main() {
    colour = SEED + frame * uint(gl_FragCoord.x) + uint(gl_FragCoord.y);
}
