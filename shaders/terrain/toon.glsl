// The toon style of land: plain turf, and sunlight in flat bands.
#ifndef TERRAIN_TOON
#define TERRAIN_TOON

#include "lib/color.glsl"
#include "sky/daylight.glsl"
#include "terrain/materials/place.glsl"

// As shares of the sunlight on level ground.
const vec2 TOON_BAND_EDGES = vec2(0.3, 0.97);
const vec3 TOON_BAND_SUN = vec3(0.6, 1.0, 1.3);

// `sunlight` is what shadows have left. The bands follow the hills, and not their gullies.
vec3 toon_sunlight(Place place, vec3 sunlight) {
    const float SMOOTHING_M = 60.0;
    const float BORDER_PER_M = 0.002;  // about how fast the light changes over a hill
    vec3 full = sunlight_at(place.position, place.altitude);
    vec3 normal = slope_normal(lie_at(place.position.xy, SMOOTHING_M + place.pixel_m, true).slope);
    float share = dot(normal, sky.sun) * luminance(sunlight)
                / max(sky.sun.z * luminance(full), 1e-9);
    float softness = BORDER_PER_M * place.footprint_m;
    vec2 lit = smoothstep(-softness, softness, share - TOON_BAND_EDGES);
    return full * mix(mix(TOON_BAND_SUN.x, TOON_BAND_SUN.y, lit.x), TOON_BAND_SUN.z, lit.y);
}

#endif
