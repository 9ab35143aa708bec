#version 460
// Pixels to where the same point is in the next frame. Shown as optical flow is: hue for the
// direction, and white for rest.
#include "aov/write.glsl"

const float HALF_SATURATED = 0.003;  // of the picture's height, a frame

vec3 aov_of(Hit hit) {
    return vec3(motion_px(hit, travel_m(hit)), 0.0);
}

vec3 aov_of(Hit hit, Speck speck) {
    return vec3(motion_px(hit, speck.travel_m), 0.0);
}

vec3 false_color(vec3 motion) {
    float speed = length(motion) / view.image_size.y;
    vec3 hue = color_wheel(atan(motion.y, motion.x + 1e-9) / TAU);
    return mix(vec3(1.0), hue, speed / (speed + HALF_SATURATED));
}
