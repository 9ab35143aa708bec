#version 460
// Reads a cloud layer; writes its extinction at the centres of a grid of voxels.
#include "lib/kernel.glsl"
#include "clouds/field.glsl"
#include "clouds/sampling.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    vec3 corner;
    float voxel_m;
    uint side;
    Floats result;
};

void main() {
    uvec3 voxel = gl_GlobalInvocationID;
    vec3 position = corner + (vec3(voxel) + 0.5) * voxel_m;
    float blur_m = footprint_m(length(position));
    result.at[(voxel.z * side + voxel.y) * side + voxel.x] =
        cloud_extinction_per_m(cloud_at(position, blur_m), blur_m);
}
