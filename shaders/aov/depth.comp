#version 460
// Metres along the optical axis, and infinity for the sky. Shown from white to black, by ratio.
#include "aov/write.glsl"

const float WHITE_M = 0.3;
const float BLACK_M = 100000.0;
const uint INFINITY_BITS = 0x7f800000u;

vec3 aov_of(Hit hit) {
    return vec3(hit.kind == KIND_NONE ? uintBitsToFloat(INFINITY_BITS) : 1.0 / hit.nearness);
}

vec3 aov_of(Hit hit, Speck speck) {
    return vec3(1.0 / hit.nearness);
}

vec3 false_color(vec3 depth) {
    return vec3(ramp(log(BLACK_M), log(WHITE_M), log(min(depth.x, BLACK_M))));
}
