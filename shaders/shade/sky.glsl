// What a pixel shows where no surface covers it.
#ifndef SHADE_SKY
#define SHADE_SKY

#include "shade/medium.glsl"
#include "sky/backdrop.glsl"

vec3 sky_along(SightLine line) {
    Veil air = air_veil(line.air_uv, AIR_FAR_M);
    vec3 beyond = heavenly_light(line.direction, 1.0 / eye.focal_px, air.transmittance);
    Veil nearer = with_fog(line, AIR_FAR_M, Veil(air.light, vec3(1.0)));
    return seen_through(with_cloud(line, AIR_FAR_M, nearer), beyond);
}

#endif
