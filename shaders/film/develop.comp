#version 460
// Reads the frame's radiance and its glare; writes sRGB pixels: dithered RGBA8, or RGBA16.
#include "lib/kernel.glsl"
#include "film/blur.glsl"
#include "film/tone.glsl"
#include "lib/random.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(constant_id = 0) const uint BITS = 8;

UNIFORMS(Parameters) {
    Texture2D radiance;
    Texture2D glare;
    Uints pixels;
};

const float GLARE_SHARE = 0.022;
const float LENS_SOFTNESS = 0.2;  // widens the pixel's box filter, which alone leaves stair steps

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(radiance);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec2 uv = (pixel + 0.5) / size;
    vec3 light = mix(tent_sample(radiance, uv, LENS_SOFTNESS), tent_sample(glare, uv, 0.5),
                     GLARE_SHARE);
    vec3 encoded = srgb_from_linear(tone_map(light));
    uint index = pixel.y * size.x + pixel.x;
    if (BITS == 16u) {
        pixels.at[2u * index] = packUnorm2x16(encoded.rg);
        pixels.at[2u * index + 1u] = packUnorm2x16(vec2(encoded.b, 1.0));
        return;
    }
    // Triangular noise of one level hides banding. It stands still, which costs a video less.
    vec3 random = unit_floats(hash3(pixel, 0u));
    pixels.at[index] = packUnorm4x8(vec4(encoded + (random.x - random.y) / 255.0, 1.0));
}
