// The light of point and spot lamps, multiplied by the frame's exposure. They cast no shadows.
#ifndef SHADE_LAMPS
#define SHADE_LAMPS

#include "sky/daylight.glsl"

// The exposed intensity along the unit vector `outward`.
vec3 lamp_intensity(Lamp lamp, vec3 outward) {
    float beam = smoothstep(lamp.beam_cosines.x, lamp.beam_cosines.y, dot(outward, lamp.axis));
    return lamp.candela * (beam * exposure());
}

// The irradiance from all lamps of a surface at `position`.
vec3 lamp_irradiance(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < sky.lamp_count; i++) {
        Lamp lamp = sky.lamps[i];
        vec3 away = position - lamp.position;
        float distance_squared = dot(away, away) + square(lamp.radius);
        vec3 outward = away * inversesqrt(distance_squared);
        sum += lamp_intensity(lamp, outward) * saturate(-dot(outward, normal)) / distance_squared;
    }
    return sum;
}

#endif
