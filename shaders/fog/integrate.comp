#version 460
// Reads each froxel's radiance and optical depth; writes their sums from the camera outward, as
// fog_up_to() reads them. A slice adds T S (1 - e^-depth), which conserves energy (Hillaire 2015).
#include "lib/kernel.glsl"
#include "fog/froxels.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

UNIFORMS(Parameters) {
    Texture3D froxels;
    Image3D result;
};

const float LARGEST_HALF_FLOAT = 65000.0;
const float THINNEST = 1e-12;  // so that a column without fog has a mean radiance too

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, fog.grid.xy))) {
        return;
    }
    vec3 nearest = fetch(froxels, ivec3(column, 0), 0).rgb;
    store(result, ivec3(column, 0), vec4(min(nearest, LARGEST_HALF_FLOAT), 0.0));
    vec3 light = vec3(0.0);
    float opacity = 0.0;
    float depth = 0.0;
    for (int slice = 0; slice < fog.grid.z; slice++) {
        vec4 froxel = fetch(froxels, ivec3(column, slice), 0);
        float share = exp(-depth) * max(froxel.a, THINNEST) * mean_transmittance(froxel.a);
        light += share * froxel.rgb;
        opacity += share;
        depth += froxel.a;
        store(result, ivec3(column, slice + 1), min(vec4(light / opacity, depth), LARGEST_HALF_FLOAT));
    }
}
