#version 460
// Writes a 3D texture, rolled by one slice, to a 3D image.
#include "lib/kernel.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

UNIFORMS(Parameters) {
    Texture3D source;
    Image3D result;
};

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(texel, texture_size(result)))) {
        vec3 uvw = (vec3(texel) + vec3(0.5, 0.5, 1.5)) / vec3(texture_size(source));
        store(result, texel, sample_tiled(source, uvw));
    }
}
