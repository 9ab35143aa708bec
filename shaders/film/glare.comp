#version 460
// Reads ever smaller copies of the picture; writes their weighted sum, which spreads light as the
// scatter in a lens does.
#include "lib/kernel.glsl"
#include "film/blur.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const uint MAX_OCTAVES = 15;

UNIFORMS(Parameters) {
    Texture2D octaves[MAX_OCTAVES];
    uint count;
    Image2D result;
};

const float OCTAVE_SHARE = 0.3;  // of the glare that is left, which each octave keeps for itself

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(result);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec3 total = vec3(0.0);
    float left = 1.0;
    for (uint i = 0u; i < count; i++) {
        float share = i + 1u < count ? OCTAVE_SHARE * left : left;
        total += share * spline_sample(octaves[min(i, count - 1u)], (texel + 0.5) / size);
        left -= share;
    }
    store(result, texel, vec4(total, 0.0));
}
