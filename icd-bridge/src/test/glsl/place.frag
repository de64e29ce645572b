#version 450
layout(location = 7) out vec4 colour;
void main() {
    colour = vec4(floor(gl_FragCoord.xy), 1, 2) / 65535;
}
