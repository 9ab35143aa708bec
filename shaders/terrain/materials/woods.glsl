// Woods, as a layer of crowns on the ground that each pixel's ray is marched through. So trees
// stand upright, hide each other and cast shadows, but cost no triangles. It has no skyline:
// see terrain/trees/plant.comp.
#ifndef TERRAIN_WOODS
#define TERRAIN_WOODS

#include "shade/sun_visibility.glsl"
#include "terrain/materials/wood.glsl"
#include "terrain/trees/foliage.glsl"
#include "weather/surface.glsl"

// For each set, from 0 to 1. Broadleaves are the same cones, rounded.
vec4 crown_heights(Wood wood, vec2 offset) {
    vec2 uv = tiled_uv(ground.anchor, offset, CROWNS_PERIOD_M);
    vec4 cones = sample_tiled(ground.materials.crowns, uv, wood.lod);
    return wood.presence * mix(cones, 1.2 * cones / (cones + 0.45), wood.broadleaf);
}

float canopy_top(Wood wood, vec2 offset) {
    vec4 heights = crown_heights(wood, offset);
    return max(max(heights.x, heights.y), max(heights.z, heights.w));
}

// The level way along a ray while it rises through the layer. Grazing rays are made steeper.
vec2 run_through(Wood wood, vec2 fall, vec3 direction) {
    const float LEAST_RISE = 0.25;
    return direction.xy * wood.height_m / max(direction.z - dot(fall, direction.xy), LEAST_RISE);
}

// The share of the sun that reaches `level`, from 0 on the ground to 1 at the layer's top.
float sun_through_crowns(Wood wood, vec2 fall, vec2 offset, float level) {
    const int STEPS = 3;
    vec2 run = run_through(wood, fall, sky.sun);
    float visible = 1.0;
    [[unroll]] for (int i = 0; i < STEPS; i++) {
        float rise = 0.05 + 0.5 * square((i + 0.5) / STEPS);
        float overhead = canopy_top(wood, offset + run * rise) - level - rise;
        visible *= 1.0 - 0.87 * ramp(-0.07, 0.15, overhead);
    }
    return visible;
}

// The mean place at which the ray to a point on the ground meets foliage, and the chance that it
// does, as (offset, level, share). Crowns are soft by about a pixel.
vec4 meet_crowns(Wood wood, Place place) {
    const float STEP_M = 4.0;
    const float TOP = 0.92;
    const float BOTTOM = 0.05;
    vec2 run = run_through(wood, place.fall, place.to_eye);
    float descent = min(max(STEP_M, 2.0 * place.pixel_m) / length(run),
                        0.1 + 0.2 * wood.unresolved);
    float softness = 0.06 + 2.0 * place.pixel_m / wood.height_m;
    vec2 met = vec2(0.0);
    float last_gap = 1.0;
    [[dont_unroll]] for (float level = TOP; level > BOTTOM && met.y < 0.98; level -= descent) {
        float top = canopy_top(wood, place.position.xy + run * level);
        float gap = level - top;
        float caught = (1.0 - met.y) * ramp(0.3, -0.7, gap / softness) * ramp(0.0, 0.1, top);
        float overshoot = gap < 0.0 && last_gap > 0.0 ? gap / (gap - last_gap) : 0.0;
        met += caught * vec2(level + overshoot * descent, 1.0);
        last_gap = gap;
    }
    float level = met.x / max(met.y, 1e-4);
    return vec4(place.position.xy + run * level, level, min(met.y / 0.98, 1.0));
}

vec3 foliage_albedo(Wood wood, Place place, vec2 offset) {
    vec4 own = noise_at(eye.anchor, offset, 257u, max(place.pixel_m, 2.5));
    vec3 albedo = leaf_albedo(saturate(wood.broadleaf + 0.15 * own.z));
    return albedo * exp(0.12 * own.x + 0.14 * place.medium.y + 0.15 * place.broad.w
                        + (0.1 * own.y + 0.05 * place.medium.x) * vec3(1.0, 0.3, 0.0));
}

// The radiance of the trees in front of a point on the ground, and the share that they hide.
// `contact` is the share of the sun that the nearest ground leaves; `bounce` comes from the land.
vec4 shade_trees(Wood wood, Place place, float contact, vec3 bounce) {
    vec4 met = meet_crowns(wood, place);
    float altitude = place.altitude + dot(place.fall, met.xy - place.position.xy)
                   + met.z * wood.height_m;
    vec3 sunlight = contact * sunlight_on_ground(position_at(met.xy, altitude));
    float step_m = max(0.6, place.pixel_m);
    vec3 tops = vec3(canopy_top(wood, met.xy + vec2(step_m, 0.0)),
                     canopy_top(wood, met.xy + vec2(0.0, step_m)), canopy_top(wood, met.xy));
    // From afar the crowns are smoothed away, and what is seen of them faces the eye.
    vec3 normal = slope_normal(place.fall + 0.6 * (tops.xy - tops.z) * wood.height_m / step_m);
    normal = normalize(normal + 0.45 * wood.unresolved * place.to_eye);
    // Stands of different ages make the canopy swell and sink.
    vec4 stands = tile_at(ground.relief.swells, met.xy, 1409u, place.footprint_m);
    float sun_height = saturate(dot(slope_normal(place.slope + 0.16 * stands.yz), sky.sun));
    float lit = 0.18 + 0.7 * sun_height;
    if (wood.unresolved < 1.0) {
        // A grazing sun passes through more crowns than the march finds.
        float marched = sun_through_crowns(wood, place.slope, met.xy, met.z);
        lit = mix(marched * min(0.2 + 1.5 * sun_height, 1.0), lit, sqrt(wood.unresolved));
    }
    // Boughs, in tiers.
    vec2 round_trunk = met.xy + met.z * wood.height_m * vec2(2.3, 1.7);
    float boughs = tile_at(ground.relief.swells, round_trunk, 131u, 2.0 * place.pixel_m).w;
    float skylit = (0.35 + 2.0 * met.z) * exp(0.12 * stands.w);
    vec3 irradiance = sunlight * lit * foliage_cosine(normal, sky.sun)
                    + skylit * (place.open_sky * sky_irradiance(normal) + bounce);
    vec3 albedo = weathered_foliage(foliage_albedo(wood, place, met.xy), 0.5 * normal.z);
    return vec4(albedo * exp(0.3 * boughs) * irradiance / PI, met.w);
}

#endif
