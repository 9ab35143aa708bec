// How much of the sun a point sees past land and cloud: one answer for every surface and the fog.
#ifndef SHADE_SUN_VISIBILITY
#define SHADE_SUN_VISIBILITY

#include "clouds/shadow.glsl"
#include "sky/daylight.glsl"
#include "terrain/shadow.glsl"

float sun_visibility(vec3 position, bool on_ground) {
    float altitude = altitude_of(position);
    return land_sun_visibility(position.xy, altitude, on_ground)
         * cloud_sun_visibility(position.xy, altitude, sky.sun);
}

// The sun's irradiance on or just above the ground, before the shadows of grass.
vec3 sunlight_on_ground(vec3 position) {
    return sunlight_at(position, altitude_of(position)) * sun_visibility(position, true);
}

#endif
