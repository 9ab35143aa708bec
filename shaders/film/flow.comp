#version 460
// Reads the view's keys; writes the flow of each pixel's nearest sample, so that the pixels on a
// silhouette go with what is in front.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 8) const bool MOVING = true;

#include "aov/motion.glsl"
#include "film/flow.glsl"

UNIFORMS(Parameters) {
    float aperture_m;
    float focus_m;
    Image2D result;
};

uint nearest_sample(ivec2 pixel) {
    uint nearest = CENTRE_SAMPLE;
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        nearest = key_of_sample(pixel, i) > key_of_sample(pixel, nearest) ? i : nearest;
    }
    return nearest;
}

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    Hit hit = hit_at(pixel, nearest_sample(pixel));
    float defocus_px = eye.focal_px * aperture_m * (1.0 / focus_m - hit.nearness);
    vec3 shifts = vec3(MOVING ? motion_px(hit) : vec2(0.0), defocus_px);
    store(result, pixel, vec4(clamp(shifts, -LONGEST_FLOW_PX, LONGEST_FLOW_PX), sqrt(hit.nearness)));
}
