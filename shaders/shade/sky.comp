#version 460
// Reads the view's keys and clouds; adds its sky to the frame's radiance, and writes which samples
// show land. It runs before the other shading kernels.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "shade/samples.glsl"
#include "shade/sky.glsl"

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    film.land.at[tile_index(pixel)] = samples_of_kind(pixel, KIND_TERRAIN);
    uint uncovered = samples_of_kind(pixel, KIND_NONE);
    vec3 total = vec3(0.0);
    if (uncovered != 0u) {
        total = bitCount(uncovered) * sky_along(sight_line_of(pixel));
    }
    add_to_film(pixel, total, film.is_blank != 0u);
}
