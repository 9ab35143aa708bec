#version 460
// Reads the air volume; writes the sky's irradiance and the exposure, as an incident-light
// meter would set it. Nothing here depends on the picture, so exposure cannot flicker.
#include "lib/kernel.glsl"
#include "sky/daylight.glsl"

const int THREADS = 64;
layout(local_size_x = THREADS) in;

UNIFORMS(Parameters) {
    float stops;
    float cloud_cover;          // the share of the sky that clouds above the camera hide
    float cloud_transmittance;  // the share of light that diffuses through them
};

const int DIRECTIONS = 8 * THREADS;
const float METERED_WHITE = 1.25;    // what a white card in the metered light is stored as
const float SUN_SHARE_LOW = 0.3;     // how much of a sun on the horizon the meter's dome catches
const float FULL_DAY = 0.8;          // metered light at noon, as a share of the sun's
const float ADAPTATION = 0.92;       // under 1, so that dusk still looks darker than noon
const float DARKEST = 1e-8;

shared mat3 sums[THREADS];

void main() {
    int lane = int(gl_LocalInvocationIndex);
    mat3 clear = mat3(0.0);
    for (int i = lane; i < DIRECTIONS; i += THREADS) {
        vec3 direction = spiral_direction(i, DIRECTIONS, 0.0);
        clear += outerProduct(unit_air_veil(air_uv(direction), AIR_FAR_M).light, direction);
    }
    sums[lane] = clear;
    barrier();
    if (lane != 0) {
        return;
    }
    for (int i = 1; i < THREADS; i++) {
        clear += sums[i];
    }
    clear *= TAU / DIRECTIONS;

    vec3 sunlight = sun_transmittance(sky.altitude, sky.sun.z);
    float sun_height = max(sky.sun.z, 0.0);
    vec3 clear_total = clear[2] + sunlight * sun_height;
    mat3 clouded = clear * (1.0 - cloud_cover);
    clouded[2] += cloud_cover * cloud_transmittance * clear_total;
    vec3 total = clouded[2] + sunlight * sun_height * (1.0 - cloud_cover);

    float sunny = 1.0 - pow(cloud_cover, 3.0);
    float metered = luminance(clouded[2] + sunny * sunlight * mix(SUN_SHARE_LOW, 1.0, sun_height));
    float adapted = FULL_DAY * pow(max(metered, DARKEST) / FULL_DAY, ADAPTATION);
    float scale = exp2(stops) * METERED_WHITE * PI / adapted;
    sky.daylight.at[0] = Daylight(clouded * scale, clear[2] * scale, total * PLANET_ALBEDO * scale,
                                  scale / SOLAR_ILLUMINANCE_LUX,
                                  mix(1.0, cloud_transmittance, square(cloud_cover)));
}
