#version 460
// Reads the frame's exposed radiance; writes it in cd/m2, three floats a pixel.
#include "lib/kernel.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

BUFFER(Colors, vec3);

UNIFORMS(Parameters) {
    Texture2D radiance;
    Colors result;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(radiance);
    if (all(lessThan(pixel, size))) {
        vec3 exposed = fetch(radiance, pixel, 0).rgb;
        result.at[pixel.y * size.x + pixel.x] = exposed / sky.daylight.at[0].exposure;
    }
}
