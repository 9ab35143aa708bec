#version 460
// Reads a grid of heights; writes its slope at every sample, by central differences.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D heights;
    vec2 spacing_m;
    Image2D slopes;
};

float height_at(int column, int row) {
    return fetch(heights, ivec2(column, row), 0).x;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(heights);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    ivec2 low = max(texel - 1, 0);
    ivec2 high = min(texel + 1, size - 1);
    vec2 rise = vec2(height_at(high.x, texel.y) - height_at(low.x, texel.y),
                     height_at(texel.x, high.y) - height_at(texel.x, low.y));
    store(slopes, texel, vec4(rise / (vec2(high - low) * spacing_m), 0.0, 0.0));
}
