#version 460
// Reads one mip level; writes the next, each texel the mean of those beneath it.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D source;
    float source_level;
    Image2D result;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(result);
    if (all(lessThan(texel, size))) {
        store(result, texel, sample_clamped(source, (texel + 0.5) / size, source_level));
    }
}
