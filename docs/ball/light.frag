#version 450
layout(push_constant) uniform Lamp { float angle; } lamp;
layout(location = 0) out vec4 color;
void main() {
    vec2 place = gl_FragCoord.xy / 60 - 64.0 / 60;
    if (dot(place, place) >= 1) discard;
    vec3 normal = vec3(place, sqrt(1 - dot(place, place)));
    vec3 light = vec3(-0.8 * sin(lamp.angle), -0.6 * sin(lamp.angle), cos(lamp.angle));
    float diffuse = max(dot(normal, light), 0);
    float facing = dot(normal, normalize(light + vec3(0, 0, 1)));
    float specular = pow(facing, 40);
    color = vec4(vec3(1.6, 0.4, 0.15) * (0.15 + diffuse) + 3 * specular, 1);
}
