#version 450
layout(location = 0) out uint colour;

void main() {
    colour = uint(gl_FragCoord.x);
    while (colour != 1) {
        colour += 2;
    }
}
