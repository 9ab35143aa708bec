// Phase functions, per steradian, of the cosine between the view ray and the way to the light.
#ifndef LIB_PHASE
#define LIB_PHASE

#include "lib/math.glsl"

const float ISOTROPIC_PHASE = 1.0 / (4.0 * PI);

float rayleigh_phase(float cosine) {
    return ISOTROPIC_PHASE * 0.75 * (1.0 + cosine * cosine);
}

float henyey_greenstein(float cosine, float g) {
    float base = 1.0 + g * g - 2.0 * g * cosine;
    return ISOTROPIC_PHASE * (1.0 - g * g) / (base * sqrt(base));
}

// Cornette and Shanks 1992: closer to Mie scattering by haze.
float cornette_shanks(float cosine, float g) {
    return henyey_greenstein(cosine, g) * 1.5 * (1.0 + cosine * cosine) / (2.0 + g * g);
}

#endif
