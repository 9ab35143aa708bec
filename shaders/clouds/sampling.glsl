// How finely the clouds are sampled: see offline_render/passes/clouds/sampling.py.
#ifndef CLOUDS_SAMPLING
#define CLOUDS_SAMPLING

#include "lib/eye.glsl"

const int BLOCK_PX = 8;        // the side of a pixel of the low-resolution passes
const int SEGMENT_WORDS = 4;   // a block has a bit for each segment of its span of the layer
const int SEGMENTS = 32 * SEGMENT_WORDS;
const float GOLDEN_RATIO = 0.618034;
// Mist clings to land that stands in cloud: cloud this share of the distance behind it veils it.
const float CLINGING = 0.05;

UNIFORMS(Sampling) {
    float first_step_m;
    float step_growth;
    float jitter;
    float parcel_opacity;
    float opaque;
    float first_sun_step_m;
    float sun_step_growth;
    float sun_thrift;
    float detail_px;
} sampling;

// The tile with its apron, in whole blocks of the image.
UNIFORMS(Region) {
    ivec2 origin;
    ivec2 size;
    Texture2D blue_noise;
} region;

// The block that a workgroup of a region-sized dispatch works on. The bottom rows go first: rays
// near the horizon are the longest, and the device would end by waiting for them alone.
ivec2 region_block() {
    return ivec2(gl_WorkGroupID.x, gl_NumWorkGroups.y - 1u - gl_WorkGroupID.y);
}

ivec2 region_pixel() {
    return region.origin + region_block() * BLOCK_PX + ivec2(gl_LocalInvocationID.xy);
}

int block_number(ivec2 block) {
    return block.y * (region.size.x / BLOCK_PX) + block.x;
}

// In [0, 1), and the same in every frame. Each `draw` gives other values.
float blue_noise(ivec2 pixel, uint draw) {
    ivec2 texel = pixel & (texture_size(region.blue_noise) - 1);
    return fract(fetch(region.blue_noise, texel, 0).x + GOLDEN_RATIO * draw);
}

// Steps grow in proportion to the distance, as pixels do.
float distance_of_step(float index) {
    return sampling.first_step_m / sampling.step_growth * (exp(index * sampling.step_growth) - 1.0);
}

float step_at_distance(float distance) {
    float growth = sampling.step_growth;
    return log(1.0 + distance * growth / sampling.first_step_m) / growth;
}

float step_length_m(float distance) {
    return sampling.first_step_m + distance * sampling.step_growth;
}

// The size of the smallest detail that is worth sampling at a distance: a pixel, unless the steps
// are too long to find it.
float footprint_m(float distance) {
    const float FINEST_PER_STEP = 0.15;
    float pixel_m = distance / eye.focal_px;
    return sampling.detail_px * max(pixel_m, FINEST_PER_STEP * distance * sampling.step_growth);
}

#endif
