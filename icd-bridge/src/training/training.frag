#version 450

layout(constant_id = 0) const int LIGHTS = 1;
layout(push_constant) uniform Constants { float opacity; };
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 coordinates;
layout(location = 2) flat in int material;
layout(location = 0) out vec4 color;

float shine(vec3 n, vec3 light) {
    if (dot(n, light) < 0.0) {
        return 0.0;
    }
    return pow(max(reflect(-light, n).z, 0.0), 16.0);
}

void main() {
    vec4 base = texture(albedo, coordinates);
    float edge = smoothstep(0.0, fwidth(coordinates.x), abs(fract(coordinates.x) - 0.5));
    if (LIGHTS > 0 && length(gl_FragCoord.xy - 64.0) < 4.0) {
        discard;
    }
    float light = 0.1;
    for (int i = 0; i < LIGHTS && light < 1.0; i++) {
        light += shine(normalize(normal), normalize(vec3(i, 1.0, 2.0))) * exp(-sqrt(float(i)));
    }
    switch (material) {
        case 0:
            base.rgb = mix(base.rgb, base.bgr, edge);
            break;
        default:
            base.r = floor(base.r * 4.0) / 4.0;
    }
    color = vec4(clamp(base.rgb * light, 0.0, 1.0), opacity);
}
