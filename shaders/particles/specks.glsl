// For the AOVs: the nearest particle that covers the centre of each pixel of a tile, unblurred.
#ifndef PARTICLES_SPECKS
#define PARTICLES_SPECKS

#include "raster/keys.glsl"

struct Speck {
    vec3 albedo;
    vec3 normal;
    vec3 travel_m;  // until the next frame
};
BUFFER(SpeckItems, Speck);

struct Specks {
    uint present;
    Keys keys;  // depth, above the numbers of the swarm and of the particle; 0 for none
    SpeckItems items;
};

const uint SWARM_SHIFT = 28;

#endif
