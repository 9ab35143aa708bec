#version 460
// Reads the view's keys and clouds; adds its sky and terrain to the frame's radiance. It runs
// before the other shading kernels.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "shade/samples.glsl"
#include "shade/sky.glsl"
#include "terrain/shade.glsl"
#include "terrain/trees/shade.glsl"

// Terrain samples whose depths differ by less than this share are one surface.
const float SAME_GROUND = 0.02;
const float SAME_WOOD = 0.1;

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
    uint land = samples_of_kind(pixel, KIND_TERRAIN);
    uint foliage = foliage_samples(pixel, land);
    for (uint waiting = foliage; waiting != 0u;) {
        uint before = waiting;
        Surface surface = take_surface(pixel, SAME_WOOD, waiting);
        vec3 radiance = shade_foliage(pixel, before & ~waiting, surface.position);
        total += surface.samples * seen_through(medium(line, length(surface.position)), radiance);
    }
    for (uint waiting = land & ~foliage; waiting != 0u;) {
        Surface surface = take_surface(pixel, SAME_GROUND, waiting);
        vec3 radiance;
        bool plain = length(surface.position) < WOODS_GONE_M && ground.inspection.patch_cells == 0.0;
        if (!plain || !shade_litter(surface.position, radiance)) {
            radiance = shade_terrain(surface.index, surface.position);
        }
        total += surface.samples * seen_through(medium(line, length(surface.position)), radiance);
    }
    add_to_film(pixel, total, film.is_blank != 0u);
}
