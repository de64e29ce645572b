#version 450
layout(push_constant) uniform Blur { vec2 stride; float zoom; };
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// Each read falls between two texels, so that seven make a Gaussian of thirteen.
const float OFFSETS[] = float[](1.4118, 3.2941, 5.1765);
const float WEIGHTS[] = float[](0.29691, 0.09447, 0.01038);

void main() {
    vec2 centre = uv * zoom;
    vec4 sum = 0.19648 * texture(source, centre);
    for (int i = 0; i < 3; i++) {
        sum += WEIGHTS[i] * (texture(source, centre + OFFSETS[i] * stride) + texture(source, centre - OFFSETS[i] * stride));
    }
    color = vec4(sum.rgb, 1);
}
