// Where a ray of the mirror's view comes up through the water.
#ifndef WATER_CROSSING
#define WATER_CROSSING

#include "lib/eye.glsl"

// The level distance at which it does, for a camera `height_m` above the curved surface.
float crossing_m(float tangent, float height_m) {
    return 2.0 * height_m / (tangent + sqrt(square(tangent) + 2.0 * height_m / eye.planet_radius));
}

#endif
