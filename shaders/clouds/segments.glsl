// What the low-resolution pass tells the full one: where along a block's rays cloud may be.
#ifndef CLOUDS_SEGMENTS
#define CLOUDS_SEGMENTS

#include "clouds/sampling.glsl"

const float SHORTEST_SEGMENT_STEPS = 2.0;

struct BlockSegments {
    uint bits[SEGMENT_WORDS];
    float first_step;
    float steps_per_segment;
};
BUFFER(Segments, BlockSegments);

UNIFORMS(Skipping) {
    Segments segments;
} skipping;

// The first run of steps, ending after `index`, in which cloud may be; FAR_AWAY if there is none.
vec2 next_occupied(float index) {
    int block = block_number(region_block());
    Segments segments = skipping.segments;
    float first_step = segments.at[block].first_step;
    float steps_per_segment = segments.at[block].steps_per_segment;
    uint segment = uint(max((index - first_step) / steps_per_segment + 1e-3, 0.0));
    while (segment < SEGMENTS) {
        uint bits = segments.at[block].bits[segment / 32u] >> (segment % 32u);
        if (bits != 0u) {
            uint empty = findLSB(bits);
            uint full = min(uint(findLSB(~(bits >> empty))), 32u);
            return first_step + (segment + empty + vec2(0.0, full)) * steps_per_segment;
        }
        segment = (segment | 31u) + 1u;
    }
    return vec2(FAR_AWAY);
}

#endif
