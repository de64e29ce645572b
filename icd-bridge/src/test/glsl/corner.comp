#version 450
// Reads an image's last texel in each way, and may then swap its channels.
layout(constant_id = 0) const bool VOLUME = false;
layout(push_constant) uniform Pushed { bool stores; };
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2, rgba16) uniform image2DArray storageLayers;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4, rgba16) uniform image3D storageVolume;

void main() {
    if (VOLUME) {
        ivec3 size = textureSize(volume, 0), last = size - 1;
        results[0] = texelFetch(volume, last, 0);
        results[1] = textureLod(volume, vec3(1), 0);
        results[2] = textureLodOffset(volume, (vec3(last) + vec3(4, 0.5, 0.5)) / size, 0, ivec3(-4, 0, 0));
        results[3] = imageLoad(storageVolume, last);
        results[4] = textureLodOffset(volume, (vec3(last) + vec3(1.25, 0.5, 0.5)) / size, 0, ivec3(-1, 0, 0));
        if (stores) imageStore(storageVolume, last, results[3].abgr);
    } else {
        ivec3 size = textureSize(layers, 0), last = size - 1;
        results[0] = texelFetch(layers, last, 0);
        results[1] = textureLod(layers, vec3(1, 1, last.z), 0);
        results[2] = textureLodOffset(layers, vec3((last.xy + vec2(4, 8.5)) / size.xy, last.z), 0, ivec2(-4, -8));
        results[3] = imageLoad(storageLayers, last);
        results[4] = textureLodOffset(layers, vec3((last.xy + vec2(1.25, 0.5)) / size.xy, last.z), 0, ivec2(-1, 0));
        if (stores) imageStore(storageLayers, last, results[3].abgr);
    }
}
