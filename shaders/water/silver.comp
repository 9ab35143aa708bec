#version 460
// Reads the mirror's view and its picture; writes the two images of water/mirror.glsl.
#include "lib/kernel.glsl"
#include "raster/view.glsl"
#include "water/crossing.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D picture;
    Image2D radiance;
    Image2D beyond;
};

const float BRIGHTEST = 60000.0;  // that a half float holds

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    vec3 ray = ray_through(pixel + 0.5);
    float run = max(length(ray.xy), 1e-12);
    float water_m = crossing_m(ray.z / run, -0.5 * view.origin.z);
    float share = 0.0;
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        float depth = key_depth(view.keys.at[first_key_of(pixel) + i]);
        share += saturate(1.0 - water_m * depth / run) / float(SAMPLES);
    }
    float valid = float(key_kind(view.keys.at[first_key_of(pixel)]) != KIND_WATER);
    store(radiance, pixel, valid * vec4(min(fetch(picture, pixel, 0).rgb, BRIGHTEST), 1.0));
    store(beyond, pixel, vec4(valid * share, valid, 0.0, 0.0));
}
