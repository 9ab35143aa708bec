#version 460
// Reads a 2D texture in one of several ways, and writes a 2D image.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint MODE = 0;

UNIFORMS(Parameters) {
    Texture2D source;
    Image2D result;
    vec2 shift;
    float lod;
};

vec4 look_up(ivec2 texel, vec2 uv) {
    switch (MODE) {
        case 0: return fetch(source, texel, int(lod));
        case 1: return sample_clamped(source, uv, lod);
        case 2: return sample_tiled(source, uv, lod);
        default: return gather(source, uv);
    }
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(result);
    if (all(lessThan(texel, size))) {
        store(result, texel, look_up(texel, (vec2(texel) + 0.5 + shift) / vec2(size)));
    }
}
