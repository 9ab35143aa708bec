#version 460
// Reads the view's keys and clouds; adds its sky and terrain to the frame's radiance. It runs
// before the other shading kernels, and for the first view also writes depth.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "shade/samples.glsl"
#include "shade/sky.glsl"
#include "terrain/shade.glsl"

// Terrain samples whose depths differ by less than this share are one surface.
const float SAME_GROUND = 0.02;

float planar_depth_m(ivec2 pixel) {
    vec3 near_plane = view.ray_from_pixel * vec3(0.5 * eye.size, 1.0);
    float depth = key_depth(key_of_sample(pixel, CENTRE_SAMPLE));
    return depth > 0.0 ? length(near_plane) / depth : uintBitsToFloat(0x7f800000u);
}

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    SightLine line = sight_line_of(pixel);
    uint uncovered = samples_of_kind(pixel, KIND_NONE);
    vec3 total = vec3(0.0);
    if (uncovered != 0u) {
        total = bitCount(uncovered) * sky_along(line);
    }
    for (uint waiting = samples_of_kind(pixel, KIND_TERRAIN); waiting != 0u;) {
        Surface surface = take_surface(pixel, SAME_GROUND, waiting);
        vec3 radiance = shade_terrain(surface.index, surface.position);
        total += surface.samples * seen_through(medium(line, length(surface.position)), radiance);
    }
    add_to_film(pixel, total, view.index == 0u);
    if (view.index == 0u) {
        film.depths.at[pixel.y * view.image_size.x + pixel.x] = planar_depth_m(pixel);
    }
}
