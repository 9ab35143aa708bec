// A level sea: ripples that mirror the sky and the sun, over a bed that fades with depth.
#ifndef TERRAIN_SEA
#define TERRAIN_SEA

#include "lib/wind.glsl"
#include "sky/daylight.glsl"
#include "terrain/materials/place.glsl"

// Schlick's approximation.
float water_reflectance(float cosine) {
    return mix(0.02, 1.0, pow(1.0 - saturate(cosine), 5.0));
}

vec2 ripples(Anchor air, Place place, uint period_m) {
    vec2 uv = tiled_uv(air, place.position.xy, period_m);
    return sample_tiled(ground.relief.swells, uv, tile_lod(period_m, place.footprint_m)).yz;
}

// The sun's glitter, from a normal distribution of slopes, for each unit of its irradiance.
float glitter(vec3 normal, vec3 to_eye, float variance) {
    vec3 halfway = normalize(to_eye + sky.sun);
    float aligned = square(max(dot(normal, halfway), 0.01));
    float facets = exp((1.0 - 1.0 / aligned) / variance) / (PI * variance * square(aligned));
    return water_reflectance(dot(halfway, to_eye)) * facets
         / (4.0 * (max(dot(normal, to_eye), 0.0) + 0.5 * sqrt(variance)));
}

// The bed, fading into the water's own colour, of which `white` is what a white surface gives.
vec3 through_sea(Place place, vec3 bed, vec3 white) {
    const vec3 EXTINCTION_PER_M = vec3(0.8, 0.2, 0.17);  // down and up again
    const vec3 DEEP_ALBEDO = vec3(0.003, 0.012, 0.024);
    float depth_m = max(ground.sea_level - place.altitude, 0.0);
    return mix(DEEP_ALBEDO * white, bed, exp(-depth_m * EXTINCTION_PER_M));
}

// `bed` is the radiance that the ground would have without the water.
vec3 shade_sea(Place place, vec3 sunlight, vec3 bed) {
    float depth_m = max(ground.sea_level - place.altitude, 0.0);
    float chop = 0.055 * exp(0.2 * place.broad.x + 0.12 * place.medium.x);
    vec2 slope = chop * (ripples(wind.air, place, 193u) + ripples(wind.eddies, place, 23u)
                         + 0.6 * ripples(wind.air, place, 3u));
    vec3 up = normalize(vec3(place.position.xy, eye.planet_radius));
    // Waves too small to see turn their near sides to a grazing view, and spread the glitter.
    float unresolved = saturate(0.2 * log2(place.footprint_m) + 0.6);
    vec3 normal = normalize(up - vec3(slope, 0.0));
    vec3 seen_normal = normalize(normal + 1.8 * chop * unresolved * place.to_eye);
    vec3 mirrored = reflect(-place.to_eye, seen_normal);
    mirrored.z = abs(mirrored.z);

    vec3 daylight = sunlight * saturate(sky.sun.z) + sky_irradiance(UP);
    vec3 body = through_sea(place, bed, daylight / PI);
    vec3 radiance = mix(body, sky_radiance(mirrored),
                        water_reflectance(dot(seen_normal, place.to_eye)));
    radiance += sunlight * glitter(normal, place.to_eye, square(chop) * (0.3 + 6.0 * unresolved));
    float foam = smooth_ramp(0.35, 0.0, depth_m + 0.12 * place.fine.z + 0.1 * place.grain.z);
    return mix(radiance, 0.6 * daylight / PI, 0.6 * foam);
}

#endif
