#version 460
// Reads the ground, its drainage and its horizons; writes on a lattice what materials go by:
// log2 of the square metres that drain through a point, how hollow the ground is (as the mean
// slope up to the land around), how much debris falls on it from cliffs, and its open sky.
#include "lib/kernel.glsl"
#include "terrain/field.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    int stride;  // samples of the map between points
    Texture2D drained;
    Texture2D horizons;  // at every other point
    Image2D result;
};

float height_at(ivec2 texel) {
    return fetch(ground.heights, clamp(texel, -ivec2(RIM), ground.cells + RIM) + RIM, 0).x;
}

// Climbs the line of fall. Cliffs count for less the further up they stand.
float debris_at(vec2 texel) {
    const int STEPS = 8;
    const float REACH_M = 260.0;
    float debris = 0.0;
    for (int i = 0; i < STEPS; i++) {
        float step_m = REACH_M * (2.0 * i + 1.0) / (STEPS * STEPS);
        vec2 slope = field_slope(Spot(ivec2(0), texel), 0.0);
        debris = max(debris, smooth_ramp(0.9, 1.5, length(slope)) * (1.0 - float(i) / (STEPS + 2)));
        texel += step_m * ground.texels_per_m * slope / (length(slope) + 0.15);
    }
    return debris;
}

void main() {
    ivec2 point = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(result);
    if (any(greaterThanEqual(point, size))) {
        return;
    }
    float height = height_at(point * stride);
    float hollow = 0.0;
    float flow = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        float run = length(vec2(step * stride) / ground.texels_per_m);
        hollow += i == 4 ? 0.0 : (height_at((point + step) * stride) - height) / (8.0 * run);
        // A binomial filter rounds the corners that a stream takes from cell to cell.
        float weight = float((2 - abs(step.x)) * (2 - abs(step.y))) / 16.0;
        flow += weight * exp2(0.25 * fetch(drained, clamp(point + step, ivec2(0), size - 1), 0).x);
    }
    vec2 wide = sample_clamped(horizons, (0.5 * vec2(point) + 0.5) / texture_size(horizons)).xy;
    float debris = debris_at(vec2(point * stride));
    store(result, point, vec4(4.0 * log2(flow), hollow + wide.y, debris, wide.x));
}
