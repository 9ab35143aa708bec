#version 460
// Reads an image and one of the result's size; writes the first, blurred, mixed with the second.
// Run down a pyramid and up again, it spreads light as the scatter in a lens does.
#include "lib/kernel.glsl"
#include "film/blur.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D source;
    Texture2D finer;
    float finer_share;
    Image2D result;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(result);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec3 color = tent_sample(source, (texel + 0.5) / size, 0.75);
    if (finer_share > 0.0) {
        color = mix(color, fetch(finer, texel, 0).rgb, finer_share);
    }
    store(result, texel, vec4(color, 0.0));
}
