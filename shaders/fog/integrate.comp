#version 460
// Reads each froxel's density and sun visibility; lights it, and writes the sums from the camera
// outward. A slice adds T S (1 - e^-depth), which conserves energy (Hillaire 2015).
#include "lib/kernel.glsl"
#include "fog/froxels.glsl"
#include "lib/phase.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture3D froxels;
    Image3D result;
};

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, fog.grid.xy))) {
        return;
    }
    vec3 direction = froxel_direction(column);
    vec3 sunlight = sunlight_at(vec3(0.0), fog.base + fog.falloff_m)
                  * henyey_greenstein(dot(direction, sky.sun), fog.anisotropy);
    // Forward scattering favours the part of the sky that the ray points to.
    vec3 ambient = ambient_irradiance(direction * fog.anisotropy) / PI;
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    for (int slice = 0; slice < fog.grid.z; slice++) {
        vec2 froxel = fetch(froxels, ivec3(column, slice), 0).xy;
        float length_m = slice_distance(slice + 1.0) - slice_distance(slice);
        float depth = fog.extinction_per_m * froxel.x * length_m;
        float opacity = sum.a * depth * mean_transmittance(depth);
        sum += opacity * vec4(fog.albedo * (sunlight * froxel.y + ambient), -1.0);
        store(result, ivec3(column, slice), sum);
    }
}
