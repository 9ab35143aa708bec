#version 460
// Reads the frame's exposed radiance; writes it in cd/m2, three floats a pixel.
#include "lib/kernel.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

BUFFER(Colors, vec3);

UNIFORMS(Parameters) {
    Texture2D radiance;
    Floats nits_per_unit;
    Colors result;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(radiance);
    if (all(lessThan(pixel, size))) {
        result.at[pixel.y * size.x + pixel.x] = fetch(radiance, pixel, 0).rgb * nits_per_unit.at[0];
    }
}
