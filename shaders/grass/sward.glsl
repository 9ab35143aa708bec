// The grass as a whole: where it grows, how tall and dry, and how many of its blades are drawn.
#ifndef GRASS_SWARD
#define GRASS_SWARD

#include "lib/eye.glsl"
#include "lib/noise.glsl"

// Blades belong to a stack of grids. Every cell holds this many, and each level's cells are twice
// as wide as the last's, so a level has a quarter of the blades and is drawn further out.
const uint BLADES_PER_CELL = 128;

UNIFORMS(Grass) {
    uint present;
    vec3 color;
    float dryness;
    float length_m;
    float width_m;
    float density;
    float reach_m;     // no blade is longer
    float cell_m;      // of level 0
    float full_m;      // within this distance every blade is drawn
    float sparse_m;    // beyond this, blades thin with its square
    float range_m;     // where the last have given way to the ground's material
    float tolerance_px;
} grass;

const float MEAN_LEAF_AREA = 0.62;  // of length times width: tapered, and the mean of the lengths

struct Sward {
    float height;   // relative to the grass's length
    float dryness;
    float hue;      // from -1, lush and bluish, to 1, yellowish
    float seeding;  // how freely it has gone to seed, around 1
};

Sward sward_at(vec2 offset, float footprint_m) {
    vec4 tufts = skewed_noise_at(eye.anchor, offset, 29u, max(footprint_m, 0.08));
    vec4 patches = noise_at(eye.anchor, offset, 127u, max(footprint_m, 0.4));
    vec4 fields = skewed_noise_at(eye.anchor, offset, 4001u, footprint_m);
    vec4 mixed = 0.5 * tufts + 0.55 * patches + 0.55 * fields;
    float height = clamp(1.0 + 0.16 * tufts.x + 0.12 * patches.x + 0.06 * fields.x, 0.45, 1.45);
    float dry = grass.dryness * exp(0.55 * mixed.y - 0.2 * mixed.x - 0.15);
    return Sward(height, dry / (1.0 - grass.dryness + dry + 1e-6),
                 clamp(0.4 * mixed.z + 0.2 * mixed.y, -1.0, 1.0), exp(0.8 * mixed.w - 0.3));
}

// Grass does not hold on steep ground.
float grass_cover(vec2 slope) {
    return smooth_ramp(0.95, 0.65, length(slope));
}

vec3 green_albedo(vec3 color, float hue) {
    return color * (1.0 + hue * vec3(0.38, 0.16, -0.08));
}

vec3 straw_albedo(float hue) {
    return vec3(0.30, 0.235, 0.115) * (1.0 + hue * vec3(0.15, 0.2, 0.3));
}

// Square metres of leaf over a square metre of ground.
float leaf_area_index(float sward_height) {
    return grass.density * grass.width_m * grass.length_m * MEAN_LEAF_AREA * sward_height;
}

// The share of that leaf area above `level`, a height relative to the length of the local grass.
float share_above(float level) {
    return pow(saturate(1.0 - level / 1.05), 2.2);
}

// Every blade has a rank from 0 to 1, and is drawn where this limit is above it.
float rank_limit(float distance) {
    return grass.full_m / (max(distance, 1e-3) * (1.0 + distance / grass.sparse_m));
}

// The share of the leaf area that blades stand for; the ground's material shows the rest.
float blade_presence(float distance) {
    return smooth_ramp(grass.range_m, 0.45 * grass.range_m, distance);
}

// A blade narrows to nothing as the limit falls to its rank, and those that stay widen by as
// much, so the leaf area is the same at every distance.
float thinned_width_scale(float rank, float distance) {
    const float FADE = 0.3;
    float limit = min(rank_limit(distance), 1.0 / (1.0 - FADE));
    float kept = limit <= 1.0 ? (1.0 - 0.5 * FADE) * limit
                              : 1.0 - square(1.0 - (1.0 - FADE) * limit) / (2.0 * FADE * limit);
    return saturate((limit - rank) / (FADE * limit)) / kept * blade_presence(distance);
}

#endif
