#version 450
layout(constant_id = 0) const bool ATOMIC = false;
layout(binding = 0) buffer A { uint a[]; };
layout(location = 0) out vec4 color;

void main() {
    if (ATOMIC) atomicMax(a[0], uint(gl_FragCoord.x)); // maximum
    else a[0] = uint(gl_FragCoord.x); // tally
    color = vec4(1);
}
