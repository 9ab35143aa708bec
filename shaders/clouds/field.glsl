// The shape of the clouds, as an estimate of how deep inside one a point lies. Domes stand on a
// weather map, and octaves of billows move their surface. Rays stride through empty air by that
// estimate, and density rises from its zero.
#ifndef CLOUDS_FIELD
#define CLOUDS_FIELD

#include "clouds/layer.glsl"

const float MEAN_BILLOW = 0.6;
const float CRISP_EDGE_M = 10.0;
const float RAGGED_EDGE_M = 90.0;
const float SWIRL = 0.16;           // of a tile: how far one octave bends the next
const float BASE_STEEPNESS = 1.6;   // flattens the billows of the underside
const float DENSITY_AT_BASE = 0.4;  // water goes on condensing as the air rises
// An octave fades out between these numbers of samples to a tile.
const vec2 OCTAVE_FADE = vec2(20.0, 7.0);

struct CloudPoint {
    vec3 place;      // level offset from the camera, and height above the layer's base
    float inside_m;  // negative outside
    float ragged;    // 0 on a rising top, 1 on an evaporating fringe
    float floor_m;   // the height of this cloud's underside
    vec2 swirl;
};

vec4 weather_at(vec2 offset) {
    return sample_tiled(layer.weather, layer.weather_phase + layer.weather_from_world * offset);
}

// Centred on zero: billows, two Perlin noises, and plain round cells.
vec4 billows_at(vec3 uvw) {
    return sample_tiled(layer.billows, uvw) - vec4(MEAN_BILLOW, 0.5, 0.5, MEAN_BILLOW);
}

CloudPoint cloud_outline(vec3 position) {
    Profile profile = layer.profile;
    float height = height_in_layer(position);
    float level = max(height / layer.thickness, 0.0);
    vec4 weather = weather_at(position.xy);
    float excess = dot(weather.xy, layer.season) - layer.threshold;
    float growth = dot(weather.yx, layer.season * vec2(1.0, -1.0));

    // Clouds are taller in some regions than in others, and none passes the top of the layer.
    float tower = profile.tower * (1.0 + 0.45 * saturate(0.5 + 0.45 * weather.z));
    float anvil = profile.anvil * smooth_ramp(0.62, 0.88, level);
    float narrowing = tower * (level * dot(profile.narrowing, vec2(1.0, level)) - anvil);
    float inside_m = layer.depth_m * (excess - narrowing);
    inside_m = min(inside_m, layer.thickness - height - 0.6 * layer.octaves[0].reach_m);

    float rising = smooth_ramp(0.0, 420.0, height + 70.0 * growth + 110.0 * min(excess - 1.0, 0.0))
                 * (1.0 - anvil);
    float ragged = mix(1.0 - rising, 1.0, profile.raggedness);
    float floor_m = profile.base_relief * (1.0 + 0.25 * weather.w);
    return CloudPoint(vec3(position.xy, height), inside_m, ragged, floor_m, vec2(0.0));
}

vec4 octave_at(CloudPoint point, int index) {
    Octave octave = layer.octaves[index];
    vec3 swirl = vec3(point.swirl, point.swirl.x - point.swirl.y) * mix(0.4, 2.0, point.ragged);
    return billows_at(octave.phase + point.place * octave.tiles_per_m + SWIRL * swirl);
}

// Vapour condenses at one height, so bases are nearly flat.
void cut_base(inout CloudPoint point, float relief) {
    float above_floor = point.place.z - point.floor_m + layer.profile.base_relief * relief;
    point.inside_m = min(point.inside_m, BASE_STEEPNESS * above_floor);
}

void add_lobes(inout CloudPoint point) {
    vec4 lobes = octave_at(point, 0);
    point.inside_m += layer.octaves[0].depth_m * lobes.x;
    point.swirl = lobes.yz;
    cut_base(point, lobes.y + lobes.x);
}

// Rising air bulges in round cells; evaporating cloud is torn into shreds.
void add_detail(inout CloudPoint point, int index, float amount) {
    vec4 noise = octave_at(point, index);
    float shreds = 1.3 * noise.y - 0.5 * noise.x;
    point.inside_m += amount * layer.octaves[index].depth_m * mix(noise.x, shreds, square(point.ragged));
    point.swirl = noise.yz;
}

// The point with the octaves that samples `spacing_m` apart can show. Each is added only if it
// could bring the surface within `margin_m`. `gap_m` is the least that may lie before the surface.
CloudPoint cloud_at(vec3 position, float spacing_m, float margin_m, out float gap_m) {
    CloudPoint point = cloud_outline(position);
    gap_m = -point.inside_m - layer.octaves[0].reach_m;
    if (gap_m > margin_m) {
        return point;
    }
    add_lobes(point);
    [[unroll]] for (int i = 1; i < OCTAVES; i++) {
        float tiles = spacing_m * layer.octaves[i].tiles_per_m;
        float amount = ramp(1.0 / OCTAVE_FADE.y, 1.0 / OCTAVE_FADE.x, tiles);
        gap_m = -point.inside_m - amount * layer.octaves[i].reach_m;
        if (amount == 0.0 || gap_m > margin_m || point.inside_m > RAGGED_EDGE_M + spacing_m
                                                                 + layer.octaves[i].reach_m) {
            break;
        }
        add_detail(point, i, amount);
    }
    return point;
}

CloudPoint cloud_at(vec3 position, float spacing_m) {
    float gap_m;
    return cloud_at(position, spacing_m, spacing_m, gap_m);
}

// How far a point is through the cloud's edge: 0 where density begins, 1 where it is full.
float edge_depth(CloudPoint point, float blur_m) {
    float edge_m = mix(CRISP_EDGE_M, RAGGED_EDGE_M, square(point.ragged));
    return (point.inside_m + 0.6 * blur_m) / (edge_m + blur_m);
}

float full_extinction_per_m(CloudPoint point) {
    return layer.extinction_per_m * mix(DENSITY_AT_BASE, 1.0, ramp(0.0, 500.0, point.place.z));
}

float cloud_extinction_per_m(CloudPoint point, float blur_m) {
    return full_extinction_per_m(point) * square(saturate(edge_depth(point, blur_m)));
}

// The mean of saturate(x)^2 as x runs from one edge depth to another. Integrating a step this
// way places an edge within it, where a point sample would cut the cloud into slices.
float mean_density(float one, float other) {
    vec2 depths = vec2(min(one, other) - 1e-3, max(one, other) + 1e-3);
    vec2 edge = clamp(depths, 0.0, 1.0);
    vec2 integral = edge * edge * edge / 3.0 + max(depths - 1.0, 0.0);
    return (integral.y - integral.x) / (depths.y - depths.x);
}

#endif
