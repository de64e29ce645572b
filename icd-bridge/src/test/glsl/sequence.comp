#version 450
layout(constant_id = 0) const uint SEED = 0;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint added; uint sequence; };

void main() {
    atomicAdd(words[sequence], SEED + added);
}
