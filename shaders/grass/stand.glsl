// A stand is the leaves of one layer of grass, or its stems. This is what each is like.
#ifndef GRASS_STAND
#define GRASS_STAND

#include "placement/rules.glsl"

const uint MAX_STANDS = 8;

// In the order of the scene's `shape` and `head`.
const uint LANCE = 0, QUAD = 1, TRIANGLE = 2, QUADRATIC = 3, TRIANGLE_TIP = 4, SPINDLE = 5;
const uint NO_HEAD = 0, PANICLE = 1, WHEAT = 2, REED = 3, FLOWER = 4;

struct PackedBlade {
    vec3 root;
    uint form;
    uvec3 curve;
    uint look;
};
BUFFER_ALIGNED(PackedBlades, PackedBlade, 16);

// Distances at which a stand's blades are thinned; see grass/thinning.glsl.
struct Thinning {
    float cell_m;
    float full_m;
    float sparse_m;
    float range_m;
};

struct Stand {
    uint shape;
    uint head;  // NO_HEAD for leaves
    vec3 color;
    vec3 dry_color;
    vec3 head_color;
    float dryness;
    float length_m;
    float width_m;
    float head_length_m;
    float head_width_m;  // of a solid head that hides as much as the real one
    float reach_m;       // no part of a blade is further from its root
    float area;          // of its blades, over a square metre of ground
    float head_share;    // of that area
    float stiffness;
    float clumping;
    float variation;
    vec4 pattern;  // which mix of the noise's channels makes its patches
    uint salt;
    Placement placement;
    Thinning thinning;
};

// Where the frame keeps a stand's blades, and the primitive numbers that they have.
struct Crop {
    PackedBlades blades;
    Uints canopies;
    uint first_number;
    uint piece_bits;
};

UNIFORMS(Grass) {
    Stand stands[MAX_STANDS];
    uint count;
    float width_px;  // see Detail in offline_render/passes/grass/thinning.py
    float tolerance_px;
    float hidden_depth;  // optical; see grass/burial.glsl
    float snow_cover;
} grass;

#endif
