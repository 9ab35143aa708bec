#version 460
// The low-resolution pass. Reads the cloud layer along one cone for each block of pixels; writes
// the cone's span in steps, and a bit for each segment of it in which a ray may meet cloud.
#include "lib/kernel.glsl"
#include "clouds/field.glsl"
#include "clouds/segments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Floats farthest;
    uint search;  // 0 leaves every segment to the full pass
};

const int SEARCHED_OCTAVES = 2;  // the finer ones are smaller than most blocks

// Whether the land hides the layer from this block and from all that blur its pixels.
bool hidden(ivec2 block, vec3 direction) {
    const float NEIGHBOURHOOD_PX = 2.5 * BLOCK_PX;
    float seen = 0.0;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 other = block + ivec2(i % 3, i / 3) - 1;
        other = clamp(other, ivec2(0), region.size / BLOCK_PX - 1);
        seen = max(seen, farthest.at[block_number(other)]);
    }
    return seen * (1.0 + CLINGING) <= span_of_cone(direction, NEIGHBOURHOOD_PX / eye.focal_px).x;
}

uint occupied_segments(vec3 direction, float angle, float first_step, float steps_per_segment) {
    uint bits = 0u;
    float segment = 0.0;
    while (segment < 32.0) {
        float distance = distance_of_step(first_step + segment * steps_per_segment);
        float step_m = step_length_m(distance);
        float margin_m = (distance * angle + step_m) / STRIDE;
        float gap_m;
        cloud_at(direction * distance, footprint_m(distance), SEARCHED_OCTAVES, margin_m, gap_m);
        float stride_m = max(STRIDE * (gap_m - margin_m), 0.0) + 2.0 * step_m;
        float next = (step_at_distance(distance + stride_m) - first_step) / steps_per_segment;
        if (gap_m <= margin_m) {
            bits |= 1u << uint(segment);
            next = floor(segment) + 1.0;
        }
        segment = next;
    }
    return bits;
}

void main() {
    const float BLOCK_RADIUS_PX = 0.7 * BLOCK_PX;
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    uint word = gl_GlobalInvocationID.z;
    if (any(greaterThanEqual(block * BLOCK_PX, region.size))) {
        return;
    }
    vec3 direction = direction_through(region.origin + (block + 0.5) * BLOCK_PX);
    float angle = BLOCK_RADIUS_PX / eye.focal_px;
    vec2 span = span_of_cone(direction, angle);
    uint bits = 0u;
    vec2 steps = vec2(0.0, 1.0);
    if (span.x < span.y && !hidden(block, direction)) {
        steps.x = step_at_distance(span.x);
        steps.y = max((step_at_distance(span.y) - steps.x) / SEGMENTS, SHORTEST_SEGMENT_STEPS);
        float first_step = steps.x + 32.0 * word * steps.y;
        if (distance_of_step(first_step) < span.y) {
            bits = search != 0u ? occupied_segments(direction, angle, first_step, steps.y) : ~0u;
        }
    }
    skipping.segments.at[block_number(block)].bits[word] = bits;
    if (word == 0u) {
        skipping.segments.at[block_number(block)].first_step = steps.x;
        skipping.segments.at[block_number(block)].steps_per_segment = steps.y;
    }
}
