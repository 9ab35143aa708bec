// The rings that raindrops make. Each cell of a few grids gets at most one drop a second.
#ifndef WATER_RAIN
#define WATER_RAIN

#include "lib/random.glsl"
#include "water/waves.glsl"

const int DROP_GRIDS = 4;
const uint DROP_CELLS_PER_M = 2u;
const float RING_RADIUS = 0.35;  // of a cell, at its widest
const float RING_LENGTH_M = 0.04;
const float RING_SLOPE = 0.45;
const float RINGS_VARIANCE = 0.004;  // when every cell has one
const float FILLING_MM_PER_H = 6.0;

vec2 ring_slope(vec2 offset, int grid, float share) {
    vec2 place = (eye.anchor.fraction + offset) * DROP_CELLS_PER_M + vec2(0.37, 0.61) * grid;
    uvec2 cell = eye.anchor.metres * DROP_CELLS_PER_M + uvec2(ivec2(floor(place)));
    uvec3 state = hash3(uvec3(cell, grid));
    float seconds = wind.cycle * WIND_CYCLE_S + unit_floats(state).x;
    state.x += uint(seconds) % uint(WIND_CYCLE_S);
    vec3 random = next_random(state);
    vec2 away = fract(place) - mix(vec2(RING_RADIUS), vec2(1.0 - RING_RADIUS), random.xy);
    float age = fract(seconds);
    float behind = (RING_RADIUS * sqrt(age) - length(away)) / (DROP_CELLS_PER_M * RING_LENGTH_M);
    float envelope = ramp(0.0, 0.4, behind) * ramp(2.2, 0.4, behind) * square(1.0 - age);
    return ramp(0.0, 0.1, 1.1 * share - random.z) * RING_SLOPE * envelope * sin(TAU * behind)
         * away / (length(away) + 1e-4);
}

void add_rain(inout Ripple ripple, vec2 offset, float footprint_m) {
    float share = 1.0 - exp(-waves.rain_mm_per_h / FILLING_MM_PER_H);
    float seen = seen_share_of_band(0.6 * footprint_m / RING_LENGTH_M);
    ripple.variance += RINGS_VARIANCE * share * (1.0 - 0.9 * square(seen));
    for (int grid = 0; grid < DROP_GRIDS && seen > 0.0; grid++) {
        ripple.slope += seen * ring_slope(offset, grid, share);
    }
}

#endif
