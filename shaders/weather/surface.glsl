// What rain and snow do to a surface.
#ifndef WEATHER_SURFACE
#define WEATHER_SURFACE

#include "sky/daylight.glsl"

const vec3 FRESH_SNOW = vec3(0.84, 0.86, 0.89);

// Light that a film of water turns back is absorbed a second time, so a wet surface is darker and
// deeper in colour (Lekner and Dorf 1988, "Why some things are darker when wet").
vec3 wetted(vec3 albedo, float wetness) {
    const float TURNED_BACK = 0.47;
    return albedo * mix(vec3(1.0), (1.0 - TURNED_BACK) / (1.0 - TURNED_BACK * albedo), wetness);
}

vec3 wetted(vec3 albedo) {
    return wetted(albedo, sky.wetness);
}

// The share of some foliage that is white. `upward` is 1 if it lies level under the open sky.
float held_snow(float upward) {
    const float MOST_HELD = 0.7;
    return MOST_HELD * sky.snow_cover * smooth_ramp(0.15, 0.9, upward);
}

// Leaves shed much of the water.
vec3 weathered_foliage(vec3 albedo, float upward) {
    return mix(mix(albedo, wetted(albedo), 0.5), FRESH_SNOW, held_snow(upward));
}

// The share of a surface that snow hides. It settles first where `noise`, of variance 1, is high.
float settled_snow(vec3 normal, float noise, float softness) {
    float depth = 8.0 * sky.snow_cover - 3.7 + noise - 14.0 * max(0.82 - normal.z, 0.0);
    return smooth_ramp(-softness, softness, depth) * saturate(10.0 * sky.snow_cover);
}

#endif
