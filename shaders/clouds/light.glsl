// The light that a point of cloud scatters toward the camera.
#ifndef CLOUDS_LIGHT
#define CLOUDS_LIGHT

#include "clouds/phase.glsl"
#include "clouds/surroundings.glsl"

vec3 cloud_response(Surroundings around, vec3 direction, vec3 sun) {
    float cosine = dot(direction, sun);
    float t = around.sunward;
    float k = 0.75 * (1.0 - MEAN_COSINE);
    float diffused = (k * around.leeward + 0.5) / (k * (around.leeward + t) + 1.0)
                   * (1.0 - 0.6 * exp(-0.4 * t)) * (1.0 - exp(-k * (t + around.leeward)));
    float lit = exp(-t) * droplet_phase(cosine, 1.0)
              + 1.2 * (exp(-0.3 * t) - exp(-t)) * droplet_phase(cosine, 0.7) + 0.3 * diffused;
    float up = (k * around.below + 0.5) / (k * (around.above + around.below) + 1.0);
    return vec3(lit, up, 1.0 - up);
}

#endif
