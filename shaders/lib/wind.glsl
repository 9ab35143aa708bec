// The one wind: a mean flow, and gusts that it carries along.
#ifndef LIB_WIND
#define LIB_WIND

#include "lib/math.glsl"
#include "lib/noise.glsl"

UNIFORMS(Wind) {
    vec2 velocity;
    float gustiness;
    Anchor air;     // the camera's place in the moving air
    Anchor eddies;  // likewise in the slower air next to the ground
    float cycle;    // the fraction of 64 seconds that has passed
} wind;

// The two scales travel at different speeds, so a gust changes shape as it goes.
vec2 wind_at(vec2 offset, float footprint_m) {
    const float FRONT_WIDTH_M = 1.2;
    vec4 front = noise_at(wind.air, offset, 89u, max(footprint_m, FRONT_WIDTH_M));
    vec4 eddy = skewed_noise_at(wind.eddies, offset, 41u, max(footprint_m, 0.3));
    vec2 gust = wind.gustiness * (0.62 * front.xy + 0.36 * eddy.xy);
    vec2 across = vec2(-wind.velocity.y, wind.velocity.x);
    return wind.velocity * exp(gust.x - 0.25 * square(wind.gustiness)) + 0.5 * gust.y * across;
}

// A sine wave in time. The frequency is rounded so that the wave is exact however late it is.
float oscillation(float hertz, float phase) {
    return sin(TAU * fract(round(hertz * 64.0) * wind.cycle + phase));
}

#endif
