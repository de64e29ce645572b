#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Numbers { float x; float angle; };
layout(buffer_reference) buffer Table { Numbers given; Numbers passed; };
layout(push_constant) uniform Pushed { Table table; uint step; };

// The first dispatch stores an address, and the second follows it.
void main() {
    if (step == 0) {
        table.passed = table.given;
        table.given.x /= 2;
    } else {
        table.passed.angle = atan(table.passed.x, 3);
    }
}
