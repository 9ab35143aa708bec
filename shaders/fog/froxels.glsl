// Fog, held in froxels: cells of the central view's frustum that lengthen with distance
// (Wronski 2014, "Volumetric Fog").
#ifndef FOG_FROXELS
#define FOG_FROXELS

#include "lib/eye.glsl"

UNIFORMS(Fog) {
    uint present;
    Texture3D integrated;  // light and transmittance from the camera to each slice's far side
    ivec3 grid;
    float extinction_per_m;
    float base;
    float falloff_m;
    float anisotropy;
    vec3 albedo;
} fog;

const float FOG_NEAR_M = 25.0;
const float FOG_FAR_M = 60e3;
const float FOG_LOG_RANGE = log(1.0 + FOG_FAR_M / FOG_NEAR_M);

float slice_distance(float slice) {
    return FOG_NEAR_M * (exp(slice / fog.grid.z * FOG_LOG_RANGE) - 1.0);
}

// The outermost columns of froxels lie on the edges of the image.
vec3 froxel_direction(ivec2 column) {
    return direction_through(vec2(column) / vec2(fog.grid.xy - 1) * eye.size);
}

// The light that fog adds up to a distance, and its transmittance.
vec4 fog_up_to(vec2 pixel, float distance) {
    float slice = min(log(1.0 + distance / FOG_NEAR_M) / FOG_LOG_RANGE, 1.0) * fog.grid.z;
    float whole = floor(slice);
    float along = ramp(slice_distance(whole), slice_distance(whole + 1.0), distance);
    vec2 column = pixel / eye.size * vec2(fog.grid.xy - 1);
    vec4 sum = sample_clamped(fog.integrated, vec3(column + 0.5, whole + along - 0.5) / fog.grid);
    return whole == 0.0 ? mix(vec4(0.0, 0.0, 0.0, 1.0), sum, along) : sum;
}

#endif
