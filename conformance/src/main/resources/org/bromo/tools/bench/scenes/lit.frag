#version 450
struct Lamp { vec4 position, color; };
layout(binding = 0) uniform sampler2D albedoMap;
layout(binding = 1) uniform sampler2D bumpMap;
layout(binding = 2) uniform sampler2D roughnessMap;
layout(binding = 3) readonly buffer Lamps { Lamp lamps[]; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 EYE = vec3(0, 0, -8);
const float PI = 3.14159265;

void main() {
    vec2 point = uv * vec2(8, 1);
    vec3 albedo = texture(albedoMap, point).rgb * vec3(2.4, 1.6, 1);
    vec2 bump = texture(bumpMap, point).ba - 0.5;
    float roughness = 0.25 + 0.6 * texture(roughnessMap, point.yx).g;

    vec3 n = normalize(normal);
    vec3 along = dFdx(position) * dFdy(uv.y) - dFdy(position) * dFdx(uv.y);
    vec3 tangent = normalize(along - n * dot(n, along));
    n = normalize(n + bump.x * tangent + bump.y * cross(n, tangent));
    vec3 view = normalize(EYE - position);
    float seen = max(dot(n, view), 0.05);
    float a2 = pow(roughness, 4.0);

    vec3 sum = 0.06 * albedo;
    for (int i = 0; i < lamps.length(); i++) {
        vec3 toLamp = lamps[i].position.xyz - position;
        vec3 l = normalize(toLamp), h = normalize(l + view);
        float facing = max(dot(n, l), 0.0), aligned = max(dot(n, h), 0.0);
        float spread = aligned * aligned * (a2 - 1.0) + 1.0;
        float visible = 0.5 / (facing * sqrt(seen * seen * (1.0 - a2) + a2) + seen * sqrt(facing * facing * (1.0 - a2) + a2));
        float fresnel = 0.04 + 0.96 * pow(clamp(1.0 - dot(h, view), 0.0, 1.0), 5.0);
        vec3 reflected = (1.0 - fresnel) * albedo / PI + fresnel * visible * a2 / (PI * spread * spread);
        sum += reflected * lamps[i].color.rgb * facing / dot(toLamp, toLamp);
    }
    color = vec4(pow(sum / (1.0 + sum), vec3(1.0 / 2.2)), 1);
}
