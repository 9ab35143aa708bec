// One step of a ray through the air, for a sun of illuminance 1.
#ifndef SKY_MARCH
#define SKY_MARCH

#include "lib/phase.glsl"
#include "sky/atmosphere.glsl"

// The table of multiple scattering is finest where the sun is near the horizon.
float sun_cosine_to_unit(float cosine) {
    return 0.5 + 0.5 * sign(cosine) * sqrt(abs(cosine));
}

float sun_cosine_from_unit(float unit) {
    return (2.0 * unit - 1.0) * abs(2.0 * unit - 1.0);
}

struct AirStep {
    Air air;
    float altitude;
    float sun_cosine;    // from the local zenith
    vec3 transmittance;  // across the step
    vec3 length_m;       // the step's length, shortened by its own extinction
};

AirStep step_through_air(float altitude, vec3 direction, vec3 sun, float start, float end) {
    float middle = 0.5 * (start + end);
    vec3 zenith = normalize(UP * (atmosphere.planet_radius + altitude) + direction * middle);
    float there = altitude_along(altitude, direction.z, middle);
    Air air = air_at(there);
    vec3 depth = air.extinction_per_m * (end - start);
    vec3 length_m = (end - start) * mean_transmittance(depth);
    return AirStep(air, there, dot(zenith, sun), exp(-depth), length_m);
}

#endif
