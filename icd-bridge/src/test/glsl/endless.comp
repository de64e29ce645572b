#version 450
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint turns; };

void main() {
    for (uint outer = 0; outer < turns; outer++) {
        while (words[1] == 0) {
            for (uint inner = 0; inner < turns; inner++) {
                words[0] = inner + 1;
            }
        }
    }
}
