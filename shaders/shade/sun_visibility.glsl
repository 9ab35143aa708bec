// How much of the sun a point sees past land and cloud: one answer for every surface and the fog.
#ifndef SHADE_SUN_VISIBILITY
#define SHADE_SUN_VISIBILITY

#include "clouds/shadow.glsl"
#include "fog/froxels.glsl"
#include "sky/daylight.glsl"
#include "terrain/shadow.glsl"

float visibility_toward(vec3 sun, vec3 position, bool on_ground) {
    float altitude = altitude_of(position);
    return land_sun_visibility(position.xy, altitude, on_ground)
         * cloud_sun_visibility(position.xy, altitude, sun);
}

float sun_visibility(vec3 position, bool on_ground) {
    return visibility_toward(sky.sun, position, on_ground);
}

// The sun's irradiance on or just above the ground, before the shadows of grass.
vec3 sunlight_on_ground(vec3 position) {
    float altitude = altitude_of(position);
    return sunlight_at(position, altitude) * sun_visibility(position, true)
         * fog_sun_visibility(altitude, sky.sun);
}

#endif
