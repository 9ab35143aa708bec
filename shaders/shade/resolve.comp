#version 460
// Reads the view's keys and clouds; shades each distinct surface in a pixel once, and adds the
// mean over the samples to the frame's radiance. The first view also writes depth.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "grass/shade.glsl"
#include "raster/view.glsl"
#include "shade/medium.glsl"
#include "shade/sky.glsl"
#include "terrain/shade.glsl"

UNIFORMS(Parameters) {
    float weight;
    Texture2D sum_so_far;
    Image2D sum;
    Floats depths;
};

// Terrain samples whose depths differ by less than this share are one surface.
const float SAME_GROUND = 0.02;

uint64_t keys[SAMPLES];

uint samples_of_kind(uint kind) {
    uint mask = 0u;
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        mask |= uint(key_kind(keys[i]) == kind) << i;
    }
    return mask;
}

struct Surface {
    uint index;
    vec3 position;
    float samples;
};

// Takes the first of the `waiting` samples, and all that show the same surface.
Surface take_surface(ivec2 pixel, uint kind, inout uint waiting) {
    uint first = findLSB(waiting);
    uint64_t key = view.keys.at[first_key_of(pixel) + first];
    uint same = 0u;
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        bool near = abs(key_depth(keys[i]) - key_depth(key)) <= SAME_GROUND * key_depth(key);
        same |= uint(kind == KIND_TERRAIN ? near : key_index(keys[i]) == key_index(key)) << i;
    }
    same &= waiting;
    waiting &= ~same;
    vec3 position = unproject(pixel + sample_offset(first), key_depth(key));
    return Surface(key_index(key), position, float(bitCount(same)));
}

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        keys[i] = view.keys.at[first_key_of(pixel) + i];
    }
    SightLine line = sight_line(pixel + 0.5);
    if (clouds.present != 0u) {
        line.cloud = cloud_pixel(pixel - view.tile_origin);
    }

    vec3 total = vec3(0.0);
    uint uncovered = samples_of_kind(KIND_NONE);
    if (uncovered != 0u) {
        total = bitCount(uncovered) * sky_along(line);
    }
    for (uint waiting = samples_of_kind(KIND_TERRAIN); waiting != 0u;) {
        Surface surface = take_surface(pixel, KIND_TERRAIN, waiting);
        vec3 radiance = shade_terrain(surface.index, surface.position);
        total += surface.samples * seen_through(medium(line, length(surface.position)), radiance);
    }
    for (uint waiting = samples_of_kind(KIND_BLADE); waiting != 0u;) {
        Surface surface = take_surface(pixel, KIND_BLADE, waiting);
        vec3 radiance = shade_blade(surface.index, surface.position);
        total += surface.samples * seen_through(medium(line, length(surface.position)), radiance);
    }

    total *= weight / float(SAMPLES);
    if (view.index == 0u) {
        vec3 near_plane = view.ray_from_pixel * vec3(0.5 * eye.size, 1.0);
        float depth = key_depth(keys[CENTRE_SAMPLE]);
        depths.at[pixel.y * view.image_size.x + pixel.x] =
            depth > 0.0 ? length(near_plane) / depth : uintBitsToFloat(0x7f800000u);
    } else {
        total += fetch(sum_so_far, pixel, 0).rgb;
    }
    store(sum, pixel, vec4(total, 0.0));
}
