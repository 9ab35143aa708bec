#version 460
// Reads the mirror's view and its picture; writes the two images of water/mirror.glsl.
#include "lib/kernel.glsl"
#include "raster/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D picture;
    Image2D radiance;
    Image2D nearness;
};

const float LARGEST_HALF = 60000.0;

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    float depth = 0.0;
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        depth += key_depth(view.keys.at[first_key_of(pixel) + i]) / float(SAMPLES);
    }
    float per_km = min(1000.0 * depth / length(ray_through(pixel + 0.5)), LARGEST_HALF);
    float valid = float(key_kind(view.keys.at[first_key_of(pixel)]) != KIND_WATER);
    store(radiance, pixel, valid * vec4(min(fetch(picture, pixel, 0).rgb, LARGEST_HALF), 1.0));
    store(nearness, pixel, vec4(valid * per_km, valid, 0.0, 0.0));
}
