// The light of point and spot lamps, multiplied by the frame's exposure. They cast no shadows.
#ifndef SHADE_LAMPS
#define SHADE_LAMPS

#include "sky/daylight.glsl"

// The exposed intensity along the unit vector `outward`.
vec3 lamp_intensity(Lamp lamp, vec3 outward) {
    float beam = smoothstep(lamp.beam_cosines.x, lamp.beam_cosines.y, dot(outward, lamp.axis));
    return lamp.candela * (beam * exposure());
}

// The irradiance of a surface that faces a lamp. `toward` it is shorter than 1 within its radius.
vec3 lamplight_at(Lamp lamp, vec3 position, out vec3 toward) {
    vec3 way = lamp.position - position;
    float distance_squared = dot(way, way) + square(lamp.radius);
    toward = way * inversesqrt(distance_squared);
    return lamp_intensity(lamp, -toward) / distance_squared;
}

// The irradiance from all lamps of a surface at `position`.
vec3 lamp_irradiance(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < sky.lamp_count; i++) {
        vec3 toward;
        vec3 irradiance = lamplight_at(sky.lamps[i], position, toward);
        sum += irradiance * saturate(dot(toward, normal));
    }
    return sum;
}

#endif
