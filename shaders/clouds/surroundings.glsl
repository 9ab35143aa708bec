// How much cloud lies around a point: what its light depends on.
#ifndef CLOUDS_SURROUNDINGS
#define CLOUDS_SURROUNDINGS

#include "clouds/field.glsl"
#include "clouds/sampling.glsl"

const float SUN_REACH_M = 7000.0;  // cloud beyond it casts no shadow on its own layer
const float DARKEST_DEPTH = 400.0;
const float SPACING_PER_STEP = 0.3;

// Optical depths.
struct Surroundings {
    float sunward;
    float near_sunward;  // the part of that within a diffusion length or so
    float leeward;       // away from the sun
    float above;
    float below;
};

// Steps lengthen toward the sun, and begin longer for a point that is far away or hides little.
vec2 depths_to_sun(vec3 position, vec3 sun, float opacity, float jitter) {
    const float NEAR_M = 350.0;
    float blur_m = footprint_m(length(position));
    float thinness = sqrt(max(sampling.parcel_opacity / opacity, 1.0));
    float reach_m = mix(sampling.first_sun_step_m,
                        (sampling.first_sun_step_m + blur_m) * min(thinness, 8.0),
                        sampling.sun_thrift);
    float edge = edge_depth(cloud_at(position, blur_m), blur_m);
    vec2 depths = vec2(0.0);
    float start_m = 0.0;
    while (start_m < SUN_REACH_M && depths.x < DARKEST_DEPTH) {
        // Far samples are too sparse to jitter: their noise would be more than the blur can hide.
        float end_m = reach_m * (1.0 + 0.5 * jitter * ramp(NEAR_M, 0.0, reach_m));
        float step_m = end_m - start_m;
        float spacing_m = max(blur_m, SPACING_PER_STEP * step_m);
        CloudPoint point = cloud_at(position + sun * end_m, spacing_m);
        float next_edge = edge_depth(point, blur_m);
        float depth = full_extinction_per_m(point) * mean_density(edge, next_edge) * step_m;
        depths += depth * vec2(ramp(SUN_REACH_M, 0.4 * SUN_REACH_M, start_m),
                               saturate((NEAR_M - start_m) / step_m));
        if (point.place.z > layer.thickness || point.place.z < 0.0) {
            break;
        }
        edge = next_edge;
        start_m = end_m;
        reach_m *= sampling.sun_step_growth;
    }
    return depths;
}

// A guess from one point along the way: the deeper that lies, the farther the cloud goes on.
float rough_depth(vec3 position, vec3 direction, float probe_m) {
    CloudPoint point = cloud_outline(position + direction * probe_m);
    add_lobes(point);
    float length_m = point.inside_m > 0.0 ? probe_m + point.inside_m
                                          : probe_m * probe_m / (probe_m - 2.0 * point.inside_m);
    return full_extinction_per_m(point) * length_m;
}

Surroundings surroundings_of(vec3 position, vec3 sun, float opacity, float jitter) {
    const float PROBE_M = 170.0;
    vec2 sunward = depths_to_sun(position, sun, opacity, jitter);
    return Surroundings(sunward.x, sunward.y, rough_depth(position, -sun, PROBE_M),
                        rough_depth(position, UP, PROBE_M), rough_depth(position, -UP, PROBE_M));
}

#endif
