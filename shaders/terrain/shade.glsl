// The radiance of a point on the terrain.
#ifndef TERRAIN_SHADE
#define TERRAIN_SHADE

#include "grass/shade.glsl"
#include "shade/sun_visibility.glsl"
#include "terrain/ground.glsl"

vec3 shade_terrain(uint triangle, vec3 position) {
    float across_m = length(position) / eye.focal_px;
    vec2 slope = ground_slope(position.xy, across_m);
    float facing = abs(dot(slope_normal(slope), normalize(position)));
    float footprint_m = across_m / sqrt(max(facing, 0.02));

    vec4 fine = skewed_noise_at(eye.anchor, position.xy, 3u, footprint_m);
    vec4 medium = noise_at(eye.anchor, position.xy, 53u, footprint_m);
    vec4 coarse = noise_at(eye.anchor, position.xy, 907u, footprint_m);
    slope += 0.02 * coarse.xy + 0.03 * medium.xy;
    vec3 normal = slope_normal(slope);
    float mottle = exp(0.25 * fine.z + 0.12 * medium.z + 0.12 * coarse.z);
    vec3 sunlight = sunlight_on_ground(position);

    float cover = smooth_ramp(0.95, 0.65, length(slope));
    vec3 albedo = mottle * mix(vec3(0.16, 0.145, 0.125), vec3(0.06, 0.085, 0.03), cover);
    vec3 radiance = albedo / PI
                  * (sunlight * saturate(dot(normal, sky.sun)) + ambient_irradiance(normal));
    return shade_with_grass(position, slope, 1.0, sunlight, footprint_m, radiance);
}

#endif
