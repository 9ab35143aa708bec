// The stylised sky: bands of ever higher power, layered toward the horizon.
#ifndef SKY_GRADIENT
#define SKY_GRADIENT

#include "sky/daylight.glsl"

// The sky's colour, of the order of 1.
vec3 gradient_color(vec3 direction) {
    const vec3 POWERS = vec3(2.0, 8.0, 32.0);
    const vec3 SHARES = vec3(0.3, 0.35, 0.35);
    float lowness = 1.0 - clamp(direction.z, 0.0, 0.999);
    return mix(sky.gradient.zenith, sky.gradient.horizon, dot(SHARES, pow(vec3(lowness), POWERS)));
}

#endif
