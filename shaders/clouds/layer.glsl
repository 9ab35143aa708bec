// The shape of a layer of cumulus, as an estimate of how deep inside a cloud a point lies.
// Rays stride through empty air by that estimate, and density rises steeply from its zero.
#ifndef CLOUDS_LAYER
#define CLOUDS_LAYER

#include "lib/eye.glsl"

UNIFORMS(Clouds) {
    uint present;
    Texture2D weather;  // normal noise; cloud stands where it passes `threshold`
    Texture3D billows;
    Anchor anchor;      // the camera's place in the drifting layer
    float risen_m;      // how far the billows have boiled upward
    float threshold;
    float base;
    float thickness;
    float extinction_per_m;
    Texture2D shadow;
    vec2 shadow_corner;
    float shadow_side_m;
    float mean_sunlight;
} clouds;

const uint WEATHER_PERIOD_M = 61000;
const float WEATHER_DEPTH_M = 420.0;  // inward, for each standard deviation of the weather
const float TOWER_WEATHER = 2.3;      // how far past the threshold a cloud fills the layer
const float MEAN_BILLOW = 0.6;

const uint LOBE_PERIOD_M = 4100;
const float LOBE_DEPTH_M = 900.0;
const uint PUFF_PERIOD_M = 730;
const float PUFF_DEPTH_M = 210.0;
const uint WISP_PERIOD_M = 157;
const float WISP_DEPTH_M = 52.0;
const float HIGHEST_BILLOW = 0.28;  // above the mean; nearly all of the noise is lower

struct CloudPoint {
    vec2 offset;
    float height;    // above the layer's base
    float inside_m;  // negative outside
    vec3 swirl;
};

vec4 billows_at(CloudPoint point, uint period_m, float swirl_m) {
    vec3 moved = vec3(point.offset, point.height - clouds.risen_m) + point.swirl * swirl_m;
    vec3 uvw = vec3(tiled_uv(clouds.anchor, moved.xy, period_m), moved.z / float(period_m));
    return sample_tiled(clouds.billows, uvw) - vec4(MEAN_BILLOW, vec3(0.5));
}

// Domes that stand on the weather map.
CloudPoint cloud_outline(vec3 position) {
    float height = altitude_of(position) - clouds.base;
    vec2 uv = tiled_uv(clouds.anchor, position.xy, WEATHER_PERIOD_M);
    float excess = min(sample_tiled(clouds.weather, uv).x - clouds.threshold, TOWER_WEATHER);
    float level = max(height / clouds.thickness, 0.0);
    float narrowing = TOWER_WEATHER * level * (0.35 + 0.95 * level);
    return CloudPoint(position.xy, height, WEATHER_DEPTH_M * (excess - narrowing), vec3(0.0));
}

void add_lobes(inout CloudPoint point) {
    vec4 lobes = billows_at(point, LOBE_PERIOD_M, 0.0);
    point.inside_m += LOBE_DEPTH_M * lobes.x;
    point.swirl = lobes.yzw;
    // Vapour condenses at one height, so bases are nearly flat.
    float above_base = point.height - 70.0 - 110.0 * lobes.y;
    point.inside_m = min(point.inside_m, 2.0 * min(above_base, clouds.thickness - point.height));
}

void add_puffs(inout CloudPoint point, float amount) {
    vec4 puffs = billows_at(point, PUFF_PERIOD_M, 90.0);
    point.inside_m += amount * PUFF_DEPTH_M * puffs.x;
    point.swirl = puffs.yzw;
}

void add_wisps(inout CloudPoint point, float amount) {
    point.inside_m += amount * WISP_DEPTH_M * billows_at(point, WISP_PERIOD_M, 45.0).x;
}

// Rising tops are crisp; low edges, which are evaporating, are soft. `blur_m` softens both.
float cloud_extinction_per_m(CloudPoint point, float blur_m) {
    float edge_m = mix(150.0, 22.0, smooth_ramp(60.0, 420.0, point.height));
    return clouds.extinction_per_m * saturate((point.inside_m + 0.5 * blur_m) / (edge_m + blur_m));
}

// Without the billows that a step of `step_m` would pass over.
float coarse_extinction_per_m(vec3 position, float step_m) {
    CloudPoint point = cloud_outline(position);
    add_lobes(point);
    return cloud_extinction_per_m(point, min(step_m, 80.0));
}

// The distances between which a ray is below `altitude`; the first is the greater if it never is.
vec2 span_below(vec3 direction, float altitude) {
    float a = max(curvature_drop(direction.xy), 1e-12);
    float c = eye.altitude - altitude;
    float discriminant = square(direction.z) - 4.0 * a * c;
    if (discriminant < 0.0) {
        return vec2(FAR_AWAY, -FAR_AWAY);
    }
    float q = -0.5 * (direction.z + (direction.z < 0.0 ? -1.0 : 1.0) * sqrt(discriminant)) + 1e-20;
    return vec2(min(q / a, c / q), max(q / a, c / q));
}

// Where a ray from the camera first enters the layer and where it last leaves it.
vec2 span_in_layer(vec3 direction) {
    vec2 span = span_below(direction, clouds.base + clouds.thickness);
    vec2 under = span_below(direction, clouds.base);
    if (eye.altitude < clouds.base) {
        return vec2(under.y, span.y);
    }
    return vec2(max(span.x, 0.0), under.x >= 0.0 ? min(under.x, span.y) : span.y);
}

#endif
