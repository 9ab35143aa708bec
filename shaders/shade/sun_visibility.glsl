// How much of the sun a point sees past land, cloud and solids: one answer for surfaces and fog.
#ifndef SHADE_SUN_VISIBILITY
#define SHADE_SUN_VISIBILITY

#include "clouds/shadow.glsl"
#include "fog/froxels.glsl"
#include "sky/daylight.glsl"
#include "solids/shadow.glsl"

float past_land_and_cloud(vec3 sun, vec3 position, bool on_ground) {
    float altitude = altitude_of(position);
    return land_sun_visibility(position.xy, altitude, on_ground)
         * cloud_sun_visibility(position.xy, altitude, sun);
}

// For a point that is on no solid.
float sun_visibility(vec3 position, bool on_ground) {
    return past_land_and_cloud(sky.sun, position, on_ground) * solid_sun_visibility(position);
}

// The sun's irradiance before the shadows of solids, which a solid looks up with a bias of its own.
vec3 sunlight_on_solids(vec3 position) {
    float altitude = altitude_of(position);
    return sunlight_at(position, altitude) * past_land_and_cloud(sky.sun, position, true)
         * fog_sun_visibility(altitude, sky.sun);
}

// On or just above the ground, before the shadows of grass.
vec3 sunlight_on_ground(vec3 position) {
    return sunlight_on_solids(position) * solid_sun_visibility(position);
}

#endif
