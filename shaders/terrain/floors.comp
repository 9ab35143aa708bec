#version 460
// Reads heights, or the last level of floors; writes the least of each block of them, less a
// margin. The levels bound the ground from below, for finding what it hides.
#include "lib/kernel.glsl"
#include "lib/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D source;
    int first;   // the first texel of the first block
    int stride;  // between blocks
    int side;    // of a block
    float sag;   // how far the ground may dip below a block, as a share of its range
    float margin;
    Image2D result;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, texture_size(result)))) {
        return;
    }
    float low = FAR_AWAY;
    float high = -FAR_AWAY;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float height = fetch(source, first + texel * stride + ivec2(x, y), 0).x;
            low = min(low, height);
            high = max(high, height);
        }
    }
    store(result, texel, vec4(low - sag * (high - low) - margin));
}
