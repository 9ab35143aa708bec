// What solid things do to the light: shadow maps from the sun, and a plan of the sky they hide.
// It is a member of the `land_shadow` block, since the shading kernels have no block to spare.
#ifndef SOLIDS_MAPS
#define SOLIDS_MAPS

#include "objects/object.glsl"
#include "raster/keys.glsl"

const int MAX_SOLID_MAPS = 8;

struct SolidMap {
    mat4x3 texel_from_world;  // and depth, which rises toward the sun
    Keys keys;
    ivec2 size;
    float range_m;  // from the camera
    float texel_m;
    float depth_per_m;
};

// The share of the sky that crowns leave to each place near the camera.
const int SHELTER_TEXELS = 256;
const float SHELTER_TEXEL_M = 2.0;
const float SHELTER_STEPS = 4096.0;  // in an optical depth of 1; integers sum alike in any order

struct Shelter {
    Texture2D open_sky;
    vec2 corner;  // from the camera
    float height_m;  // of the trees
    uint present;
};

struct Solids {
    SolidMap maps[MAX_SOLID_MAPS];  // nearest first
    int map_count;
    Shelter shelter;
    vec2 handover_m;  // scattered trees give way to the terrain's woods between these; or zero
    Objects objects;
    float woods_cast;  // 1 if those trees are in the maps and the shelter
};

#endif
