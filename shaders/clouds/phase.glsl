// How droplets scatter light.
#ifndef CLOUDS_PHASE
#define CLOUDS_PHASE

#include "lib/phase.glsl"

const float FORWARD_LOBE = 0.8;
const float BACKWARD_LOBE = -0.3;
const float BACKWARD_SHARE = 0.06;
const float MEAN_COSINE = mix(FORWARD_LOBE, BACKWARD_LOBE, BACKWARD_SHARE);

// Two Henyey-Greenstein lobes. `sharpness` is 1 for one scattering, and less for several.
float droplet_phase(float cosine, float sharpness) {
    return mix(henyey_greenstein(cosine, FORWARD_LOBE * sharpness),
               henyey_greenstein(cosine, BACKWARD_LOBE * sharpness), BACKWARD_SHARE);
}

#endif
