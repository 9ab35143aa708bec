// The air: what it is made of, and the table of how much sunlight passes through it.
// After Hillaire 2020, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique".
#ifndef SKY_ATMOSPHERE
#define SKY_ATMOSPHERE

#include "lib/math.glsl"

UNIFORMS(Atmosphere) {
    Texture2D transmittance;
    float planet_radius;
    float haze;
} atmosphere;

const float ATMOSPHERE_HEIGHT_M = 100e3;
const vec3 RAYLEIGH_PER_M = vec3(5.802, 13.558, 33.1) * 1e-6;
const float RAYLEIGH_HEIGHT_M = 8000.0;
const vec3 OZONE_PER_M = vec3(0.650, 1.881, 0.085) * 1e-6;
const float OZONE_PEAK_M = 25e3;
const float OZONE_HALF_WIDTH_M = 15e3;

// Bruneton's fit to clear days: Angstrom turbidity 0.04 and exponent 0.8, at 680, 550 and 440 nm.
const float AEROSOL_HEIGHT_M = 1200.0;
const vec3 AEROSOL_PER_M = 0.04 * pow(vec3(0.68, 0.55, 0.44), vec3(-0.8)) / AEROSOL_HEIGHT_M;
const float AEROSOL_ALBEDO = 0.8;
const float AEROSOL_ANISOTROPY = 0.7;

const vec3 PLANET_ALBEDO = vec3(0.10, 0.13, 0.07);
const float SUN_RADIUS = 0.004654;  // radians

struct Air {
    vec3 rayleigh_per_m;
    vec3 aerosol_per_m;
    vec3 extinction_per_m;
};

Air air_at(float altitude) {
    altitude = max(altitude, 0.0);
    vec3 rayleigh = RAYLEIGH_PER_M * exp(-altitude / RAYLEIGH_HEIGHT_M);
    vec3 aerosol = AEROSOL_PER_M * atmosphere.haze * exp(-altitude / AEROSOL_HEIGHT_M);
    vec3 ozone = OZONE_PER_M * saturate(1.0 - abs(altitude - OZONE_PEAK_M) / OZONE_HALF_WIDTH_M);
    return Air(rayleigh, aerosol * AEROSOL_ALBEDO, rayleigh + aerosol + ozone);
}

// The altitude after `distance` along a ray; arranged so that no large numbers cancel.
float altitude_along(float altitude, float cos_zenith, float distance) {
    float radius = atmosphere.planet_radius + altitude;
    float gain = distance * (distance + 2.0 * radius * cos_zenith);
    return altitude + gain / (radius + sqrt(max(radius * radius + gain, 0.0)));
}

// The cosine of the horizon's zenith angle: 0 on the ground, negative above it.
float horizon_cosine(float altitude) {
    altitude = max(altitude, 0.0);
    float radius = atmosphere.planet_radius;
    return -sqrt(altitude * (2.0 * radius + altitude)) / (radius + altitude);
}

float distance_to_space(float altitude, float cos_zenith) {
    float radius = atmosphere.planet_radius + altitude;
    float headroom = max(ATMOSPHERE_HEIGHT_M - altitude, 0.0);
    return sqrt(square(radius * cos_zenith) + headroom * (2.0 * radius + headroom))
         - radius * cos_zenith;
}

// Tables span 0 to 1 from their first texel's centre to their last's.
vec2 table_uv(vec2 unit, ivec2 size) {
    return (unit * vec2(size - 1) + 0.5) / vec2(size);
}

// Altitudes crowd near the ground, and directions near the horizon.
float altitude_to_unit(float altitude) {
    return sqrt(saturate(altitude / ATMOSPHERE_HEIGHT_M));
}

float altitude_from_unit(float unit) {
    return square(unit) * ATMOSPHERE_HEIGHT_M;
}

// The share of the sun's light that reaches an altitude; the planet hides the disc gradually.
vec3 sun_transmittance(float altitude, float cos_zenith) {
    float horizon = horizon_cosine(altitude);
    vec2 unit = vec2(sqrt(ramp(horizon, 1.0, cos_zenith)), altitude_to_unit(altitude));
    vec2 uv = table_uv(unit, texture_size(atmosphere.transmittance));
    return sample_clamped(atmosphere.transmittance, uv).rgb
         * smoothstep(-SUN_RADIUS, SUN_RADIUS, cos_zenith - horizon);
}

#endif
