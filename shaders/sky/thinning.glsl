// Air and fog both thin exponentially with height.
#ifndef SKY_THINNING
#define SKY_THINNING

#include "lib/math.glsl"

// The mean of e^(-height / scale) between two heights.
float mean_thinning(float low, float high, float scale_m) {
    return exp(-low / scale_m) * mean_transmittance((high - low) / scale_m);
}

#endif
