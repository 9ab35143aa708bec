// The light of sun and sky. Every radiance and irradiance is multiplied by the frame's exposure.
#ifndef SKY_DAYLIGHT
#define SKY_DAYLIGHT

#include "sky/volume.glsl"

const float SOLAR_ILLUMINANCE_LUX = 128000.0;  // above the atmosphere

// What sky/meter.comp finds.
struct Daylight {
    mat3 sky;         // the integral of the sky's radiance times direction; clouds included
    vec3 clear_sky;   // irradiance of level ground from a sky without clouds
    vec3 ground;      // irradiance from below, reflected by the land
    float exposure;   // stored radiance for each cd/m2
    float haze_light; // the share of the clear sky's light that reaches air under the clouds
};
BUFFER(Daylights, Daylight);

const uint MAX_LAMPS = 16;

struct Lamp {
    vec3 position;
    vec3 candela;
    vec3 axis;
    vec2 beam_cosines;  // from the axis: where the beam begins, and where it is full
    float radius;
};

UNIFORMS(Sky) {
    Texture3D scattering;
    Texture3D transmittance;
    Daylights daylight;
    vec3 sun;          // the direction to it
    vec2 sun_azimuth;  // its level part, of length 1
    float altitude;    // for which the volume holds
    uint lamp_count;
    Lamp lamps[MAX_LAMPS];
} sky;

// What lies between the camera and some distance: it adds light, and dims what is behind.
struct Veil {
    vec3 light;
    vec3 transmittance;
};

vec2 air_uv(vec3 direction) {
    vec2 unit = air_direction_to_unit(direction, sky.sun_azimuth, sky.altitude);
    return table_uv(unit, texture_size(sky.scattering).xy);
}

// For a sun of illuminance 1.
Veil unit_air_veil(vec2 uv, float distance) {
    float slices = float(texture_size(sky.scattering).z);
    vec3 uvw = vec3(uv, (air_distance_to_unit(distance) * (slices - 1.0) + 0.5) / slices);
    return Veil(sample_clamped(sky.scattering, uvw).rgb,
                sample_clamped(sky.transmittance, uvw).rgb);
}

float exposed_sun() {
    return SOLAR_ILLUMINANCE_LUX * sky.daylight.at[0].exposure;
}

// The irradiance of a surface that faces the sun, before any shadow.
vec3 sunlight_at(vec3 position, float altitude) {
    vec3 zenith = normalize(vec3(position.xy, atmosphere.planet_radius));
    return exposed_sun() * sun_transmittance(altitude, dot(zenith, sky.sun));
}

// The irradiance from the sky alone: exact for a level surface, and linear in the normal.
vec3 sky_irradiance(vec3 normal) {
    return max(sky.daylight.at[0].sky * vec3(0.5 * normal.xy, 0.5 + 0.5 * normal.z), 0.0);
}

// From the sky and the land around.
vec3 ambient_irradiance(vec3 normal) {
    return sky_irradiance(normal) + sky.daylight.at[0].ground * (0.5 - 0.5 * normal.z);
}

#endif
