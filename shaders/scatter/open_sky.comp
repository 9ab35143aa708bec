#version 460
// Reads the plan of the crowns' optical depth; writes the share of the sky's light that passes.
#include "lib/kernel.glsl"
#include "solids/maps.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Uints depths;
    Image2D open_sky;
};

const float DARKEST = 0.3;  // leaves pass some light on, however many there are

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float depth = depths.at[texel.y * SHELTER_TEXELS + texel.x] / SHELTER_STEPS;
    store(open_sky, texel, vec4(mix(DARKEST, 1.0, exp(-depth))));
}
