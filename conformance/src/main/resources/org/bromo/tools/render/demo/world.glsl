// The camera and the light. The eye looks along z, with the horizon shifted up the picture.
const vec3 EYE = vec3(0, 1.9, 0);
const vec2 HALF_VIEW = vec2(0.42, -0.42 * 9 / 16);
const float HORIZON = -0.3;
const vec3 SUN = vec3(-0.93, 0.28, -0.24);
const vec3 SUNLIGHT = vec3(3.4, 1.75, 0.78);
const vec3 SKYLIGHT = vec3(0.3, 0.4, 0.68);

vec4 project(vec3 world) {
    vec3 view = world - EYE;
    return vec4(view.xy / HALF_VIEW + vec2(0, HORIZON * view.z), (view.z - 4) * 1.1, view.z);
}

// The colour of the air at the horizon, which is warmer towards the sun.
vec3 haze(float bearing) {
    return mix(vec3(1.5, 0.74, 0.36), vec3(0.62, 0.42, 0.5), smoothstep(-0.55, 0.5, bearing));
}

vec3 expose(vec3 light) {
    return light * (2.2 * light + 0.12) / (light * (2.1 * light + 0.95) + 0.25);
}
