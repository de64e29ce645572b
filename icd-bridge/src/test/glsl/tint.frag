#version 450
layout(push_constant) uniform Push { float alpha; };
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(1, 1, 1, alpha);
}
