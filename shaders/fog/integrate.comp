#version 460
// Reads each froxel's radiance, extinction and shaded air; writes their sums from the camera
// outward. A slice adds T S (1 - e^-depth), which conserves energy (Hillaire 2015).
#include "lib/kernel.glsl"
#include "fog/froxels.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

UNIFORMS(Parameters) {
    Texture3D froxels;
    Texture3D air_losses;
    Image3D integrated;
    Image3D air_shade;
};

const float MOST_LOST = 0.97;  // losses are sampled otherwise than the air, so may exceed it

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, fog.grid.xy))) {
        return;
    }
    vec2 uv = air_uv(froxel_direction(column));
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    vec3 air_lost = vec3(0.0);
    store(integrated, ivec3(column, 0), sum);
    for (int slice = 0; slice < fog.grid.z; slice++) {
        vec4 froxel = fetch(froxels, ivec3(column, slice), 0);
        float far = slice_distance(slice + 1.0);
        float depth = froxel.a / STORED_PER_M * (far - slice_distance(slice));
        vec3 air = air_veil(uv, far).light;
        vec3 lost_before = air_lost;
        air_lost = min(air_lost + fetch(air_losses, ivec3(column, slice), 0).rgb, MOST_LOST * air);
        vec3 shade = 1.0 - air_lost / (air + 1e-20);

        vec3 radiance = max(froxel.rgb - mix(lost_before, air_lost, seen_share(depth, 0.5)), 0.0);
        sum.rgb += sum.a * depth * mean_transmittance(depth) * radiance;
        sum.a *= exp(-depth);

        store(integrated, ivec3(column, slice + 1), min(sum, LARGEST_HALF_FLOAT));
        store(air_shade, ivec3(column, slice + 1), vec4(shade, froxel.a));
        if (slice == 0) {
            store(air_shade, ivec3(column, 0), vec4(shade, froxel.a));
        }
    }
}
