// How gravity and wind bend a blade. The curve's two legs each lean with their load, and the
// whole is scaled to keep its length, so no state is carried from frame to frame.
#ifndef GRASS_BEND
#define GRASS_BEND

#include "grass/blade.glsl"
#include "lib/wind.glsl"

struct Posture {
    float length_m;
    vec2 facing;
    float lean;   // of the lower leg from upright, in radians
    float droop;  // of the upper leg, under its own weight
    float give;   // 1 for an ordinary leaf; less is stiffer
    float phase;
};

vec3 leaning(vec2 toward, float angle) {
    return vec3(toward * sin(angle), cos(angle));
}

// Two-point Gauss quadrature of the speed of a curve whose legs are both 1 long.
float curve_length(vec3 lower, vec3 upper) {
    float straight = 0.5 + 0.5 * dot(lower, upper);
    return sqrt(mix(square(0.211325), 1.0, straight)) + sqrt(mix(square(0.788675), 1.0, straight));
}

// Drag over stiffness. A blade streamlines as it bends, so drag grows as speed^1.4, not speed^2
// (Vogel's exponent), and turbulence rocks it at its natural frequency.
vec2 wind_load(Posture posture, vec2 velocity) {
    const float HALF_BENT_SPEED = 7.0;
    float speed = length(velocity) / HALF_BENT_SPEED;
    float hertz = (0.75 + 0.5 * fract(posture.phase * 7.0)) / sqrt(posture.length_m);
    float sway = oscillation(hertz, posture.phase);
    float flutter = oscillation(2.3 * hertz, 3.0 * posture.phase);
    vec2 drag = posture.give * pow(speed, 0.4) * velocity / HALF_BENT_SPEED;
    return drag + (0.2 * sway * drag + 0.09 * flutter * vec2(-drag.y, drag.x)) / (1.0 + speed);
}

void bend_blade(inout Blade blade, Posture posture, vec2 velocity, vec2 ground_slope) {
    const float LOWER_LEG_LOAD = 0.35;
    const float LEAST_RISE = 0.12;
    vec3 load = vec3(wind_load(posture, velocity), 0.0);
    vec3 lower = normalize(leaning(posture.facing, posture.lean) + LOWER_LEG_LOAD * load);
    vec3 upper = normalize(leaning(posture.facing, posture.droop) + 1.3 * load);

    // The ground holds up a tip that would sink into it.
    vec3 normal = vec3(-ground_slope, 1.0);
    lower = normalize(lower + UP * 2.0 * max(LEAST_RISE - dot(lower, normal), 0.0));
    upper = normalize(upper + UP * 2.0 * max(LEAST_RISE - dot(lower + upper, normal), 0.0));
    upper.z += max(-dot(lower + upper, normal), 0.0);

    float leg_m = posture.length_m / curve_length(lower, upper);
    blade.control = leg_m * lower;
    blade.tip = leg_m * (lower + upper);
}

#endif
