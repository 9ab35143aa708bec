#version 460
// Writes periodic rolling land from warped waves.
#include "lib/kernel.glsl"
#include "lib/math.glsl"
#include "lib/random.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) { Floats heights; int side; uint seed; };

float corner(ivec2 cell, int period, uint salt, vec2 offset) {
    return dot(unit_floats(hash3(cell & (period - 1), salt)).xy * 2.0 - 1.0, offset);
}

float noise(vec2 uv, int period, uint salt) {
    ivec2 cell = ivec2(floor(uv * period));
    vec2 f = uv * period - cell;
    vec2 t = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    float a = corner(cell, period, salt, f);
    float b = corner(cell + ivec2(1, 0), period, salt, f - vec2(1, 0));
    float c = corner(cell + ivec2(0, 1), period, salt, f - vec2(0, 1));
    float d = corner(cell + 1, period, salt, f - 1.0);
    return mix(mix(a, b, t.x), mix(c, d, t.x), t.y);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (cell + 0.5) / side;
    uv += 0.08 * vec2(noise(uv, 4, seed + 11u), noise(uv, 4, seed + 12u));
    float height = 1.2 * noise(uv, 2, seed);
    for (int octave = 0; octave < 4; octave++) {
        height += length(vec2(noise(uv, 4 << octave, seed + octave), 0.12)) * pow(0.4, octave);
    }
    heights.at[cell.y * side + cell.x] = height;
}
