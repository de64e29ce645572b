#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { float word; };
layout(binding = 1) uniform sampler2D picture;
layout(push_constant) uniform Push { int x; };

void main() {
    word = texelFetch(picture, ivec2(x, 0), 0).x;
}
