#version 460
// Reads an image; writes it, blurred, at a half or a quarter of its size. A second layer of threads
// writes a second such copy, so that one dispatch makes two octaves of the glare.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D source;
    Image2D first;
    Image2D second;
};

// Four taps a side, weighted 1 3 3 1, and half a texel of the result apart.
const int TAPS = 4;
const float TAP_SPACING = 0.5;

void shrink_into(Image2D result) {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(result);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec3 total = vec3(0.0);
    [[unroll]] for (int i = 0; i < TAPS * TAPS; i++) {
        vec2 offset = vec2(i % TAPS, i / TAPS) - 0.5 * (TAPS - 1);
        vec2 weights = (2.0 - abs(offset)) / TAPS;
        vec2 uv = (texel + 0.5 + TAP_SPACING * offset) / size;
        total += weights.x * weights.y * sample_clamped(source, uv).rgb;
    }
    // Else the glare would spread one bad pixel over the whole picture.
    bool finite = !any(isnan(total)) && !any(isinf(total));
    store(result, texel, vec4(finite ? total : vec3(0.0), 0.0));
}

void main() {
    if (gl_WorkGroupID.z == 0u) {
        shrink_into(first);
    } else {
        shrink_into(second);
    }
}
