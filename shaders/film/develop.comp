#version 460
// Reads the frame's radiance and its glare; writes dithered 8-bit sRGB pixels.
#include "lib/kernel.glsl"
#include "film/blur.glsl"
#include "film/tone.glsl"
#include "lib/random.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

UNIFORMS(Parameters) {
    Texture2D radiance;
    Texture2D glare;
    Uints pixels;
};

const float GLARE_SHARE = 0.04;
const float LENS_SOFTNESS = 0.16;  // widens the pixel's box filter, which alone leaves stair steps

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(radiance);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec2 uv = (pixel + 0.5) / size;
    vec3 light = mix(tent_sample(radiance, uv, LENS_SOFTNESS), tent_sample(glare, uv, 0.5),
                     GLARE_SHARE);
    // Triangular noise of one level hides banding. It stands still, which costs a video less.
    vec3 random = unit_floats(hash3(pixel, 0u));
    vec3 encoded = srgb_from_linear(tone_map(light)) + (random.x - random.y) / 255.0;
    pixels.at[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(encoded, 1.0));
}
