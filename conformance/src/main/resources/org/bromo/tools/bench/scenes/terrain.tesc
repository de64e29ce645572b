#version 450
layout(vertices = 4) out;
layout(location = 0) in vec2 place[];
layout(location = 0) out vec2 corner[];

// Neighbouring patches find the same level for an edge that they share.
float level(vec2 from, vec2 to) {
    return 4.3 + 240.0 / (6.0 + 0.5 * (from.y + to.y));
}

void main() {
    corner[gl_InvocationID] = place[gl_InvocationID];
    if (gl_InvocationID == 0) {
        bool seen = abs(place[0].x + place[3].x) < place[0].y + place[3].y + 8.0;
        gl_TessLevelOuter[0] = seen ? level(place[0], place[2]) : 0.0;
        gl_TessLevelOuter[1] = level(place[0], place[1]);
        gl_TessLevelOuter[2] = level(place[1], place[3]);
        gl_TessLevelOuter[3] = level(place[2], place[3]);
        gl_TessLevelInner[0] = gl_TessLevelInner[1] = level(place[0], place[3]);
    }
}
