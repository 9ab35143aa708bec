#version 460
// The class of what is seen, which is its kind of key. Shown as a hue for each, and black sky.
#include "aov/write.glsl"

const float HUE_STEP = 0.27;  // in turns: no two of the first eleven classes look alike
const float FIRST_HUE = 0.08;

vec3 aov_of(Hit hit) {
    return vec3(hit.kind);
}

vec3 false_color(vec3 id) {
    return id.x == KIND_NONE ? vec3(0.0) : color_wheel(FIRST_HUE + HUE_STEP * (id.x - 1.0));
}
