#version 450
layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec3 shape; // half the size, and the corners' radius
layout(location = 2) in vec4 fill;
layout(location = 0) out vec4 color;

float outline(vec2 point) {
    vec2 beyond = abs(point) - shape.xy + shape.z;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
}

void main() {
    float edge = outline(offset);
    float inside = clamp(0.5 - edge, 0.0, 1.0);
    float shadow = 0.45 * (1.0 - smoothstep(-6.0, 12.0, outline(offset - vec2(0, 4))));
    vec3 body = mix(fill.rgb, vec3(0.95), clamp(edge + 2.0, 0.0, 1.0));
    color = vec4(body * inside, mix(shadow, fill.a, inside));
}
