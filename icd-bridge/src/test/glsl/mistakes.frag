#version 450
// The jobs of mistakes.h. ResourceChecksTest finds each line by its comment.
layout(constant_id = 0) const int JOB = 0;
layout(push_constant) uniform Pushed { layout(offset = 8) uint number; };
layout(binding = 3) uniform sampler2D source;
layout(input_attachment_index = 0, binding = 5) uniform subpassInput earlier;
layout(location = 0) in float passed;
layout(location = 0) out vec4 color;

void main() {
    vec4 result = vec4(1);
    gl_FragDepth = gl_FragCoord.z;
    if (JOB == 1) result = texture(source, gl_FragCoord.xy / 16); // texture
    if (JOB == 2) result = subpassLoad(earlier); // input
    if (JOB == 3) result = vec4(number * 1000.0); // bright
    if (JOB == 4) {
        vec4 bright = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
        result = bright / (bright + 1);
    }
    if (JOB == 5) result = vec4(sin(passed));
    if (JOB == 6) gl_FragDepth = sin(exp(float(number))); // depth
    if (JOB == 7 && gl_FragCoord.x > number) discard;
    if (JOB == 8) result = vec4(0.5);
    color = result; // color
}
