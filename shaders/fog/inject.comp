#version 460
// Reads the shadows of land and cloud; writes each froxel's mean extinction, as a share of the
// fog's density, and how much of the sun it sees.
#include "lib/kernel.glsl"
#include "fog/froxels.glsl"
#include "lib/wind.glsl"
#include "shade/sun_visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    float patchiness;
    Image3D result;
};

const int SHADOW_SAMPLES = 2;

// Uniform below the base and exponential above it; the exact mean between two heights.
float mean_density(float one_height, float other_height) {
    float low = min(one_height, other_height);
    float high = max(one_height, other_height);
    float share_below = saturate(-low / max(high - low, 1e-6));
    float start = max(low, 0.0) / fog.falloff_m;
    float above = exp(-start) * mean_transmittance(max(high, 0.0) / fog.falloff_m - start);
    return mix(above, 1.0, share_below);
}

void main() {
    ivec3 froxel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(froxel, fog.grid))) {
        return;
    }
    vec3 direction = froxel_direction(froxel.xy);
    vec3 near = direction * slice_distance(froxel.z);
    vec3 far = direction * slice_distance(froxel.z + 1.0);

    // Banks of fog drift with the wind and heap it up or thin it out.
    vec2 banks = noise_at(wind.air, 0.5 * (near.xy + far.xy), 2300u, distance(near, far)).zw;
    float base = fog.base + 0.4 * patchiness * banks.x * fog.falloff_m;
    float density = mean_density(altitude_of(near) - base, altitude_of(far) - base)
                  * max(1.0 + 0.5 * patchiness * banks.y, 0.0);

    float visibility = 0.0;
    for (int i = 0; i < SHADOW_SAMPLES && density > 1e-6; i++) {
        visibility += sun_visibility(mix(near, far, (i + 0.5) / SHADOW_SAMPLES), false);
    }
    store(result, froxel, vec4(density, visibility / SHADOW_SAMPLES, 0.0, 0.0));
}
