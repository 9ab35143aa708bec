// Drawing a share of many small things for all of them (Cook, Halstead, Planck and Ryu 2007,
// "Stochastic Simplification of Aggregate Detail"). Each has a rank from 0 to 1, and is drawn
// while a limit is above it.
#ifndef LIB_THINNING
#define LIB_THINNING

#include "lib/math.glsl"

const float THINNING_FADE = 0.3;  // the share of those drawn that are dwindling
const float UNTHINNED_LIMIT = 1.0 / (1.0 - THINNING_FADE);

// What multiplies a thing's area. It dwindles to nothing as the limit falls to its rank, and those
// that stay grow by as much, so the sum is the same at every limit.
float thinned_area(float limit, float rank) {
    const float FADE = THINNING_FADE;
    limit = min(limit, UNTHINNED_LIMIT);
    float kept = limit <= 1.0 ? (1.0 - 0.5 * FADE) * limit
                              : 1.0 - square(1.0 - (1.0 - FADE) * limit) / (2.0 * FADE * limit);
    return saturate((limit - rank) / (FADE * limit)) / kept;
}

#endif
