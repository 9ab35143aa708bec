// The layout of the air volume: azimuth from the sun, elevation, and distance from the camera.
// It does not depend on where the camera looks, and its last slice is the sky.
#ifndef SKY_VOLUME
#define SKY_VOLUME

#include "sky/atmosphere.glsl"

const float AIR_NEAR_M = 150.0;
const float AIR_FAR_M = 1.5e6;
const float AIR_LOG_RANGE = log(1.0 + AIR_FAR_M / AIR_NEAR_M);

float air_distance_to_unit(float distance) {
    return min(log(1.0 + distance / AIR_NEAR_M) / AIR_LOG_RANGE, 1.0);
}

float air_distance_from_unit(float unit) {
    return AIR_NEAR_M * (exp(unit * AIR_LOG_RANGE) - 1.0);
}

// Texels crowd toward the sun's azimuth and toward the horizon.
vec2 air_direction_to_unit(vec3 direction, vec2 sun_azimuth, float altitude) {
    vec2 level = direction.xy + 1e-9 * sun_azimuth;
    float turn = atan(abs(level.x * sun_azimuth.y - level.y * sun_azimuth.x),
                      dot(level, sun_azimuth));
    float horizon = asin(horizon_cosine(altitude));
    float above = atan(direction.z, length(level)) - horizon;
    float rise = sign(above) * sqrt(abs(above) / (0.5 * PI - sign(above) * horizon));
    return vec2(sqrt(turn / PI), 0.5 + 0.5 * rise);
}

// With the sun's azimuth along x.
vec3 air_direction_from_unit(vec2 unit, float altitude) {
    float horizon = asin(horizon_cosine(altitude));
    float rise = 2.0 * unit.y - 1.0;
    float elevation = horizon + rise * abs(rise) * (0.5 * PI - sign(rise) * horizon);
    return vec3(unit_vector(PI * square(unit.x)) * cos(elevation), sin(elevation));
}

#endif
