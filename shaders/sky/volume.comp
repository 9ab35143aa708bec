#version 460
// Reads the atmosphere's tables; writes the light scattered toward the camera, and the
// transmittance, up to each distance in each direction. The sun's illuminance counts as 1.
#include "lib/kernel.glsl"
#include "sky/march.glsl"
#include "sky/volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Texture2D multiple_scattering;
    float altitude;
    float sun_cosine;
    Image3D scattering;
    Image3D transmittance;
};

const int STEPS_PER_SLICE = 2;

vec3 scattered_per_m(AirStep here, float cosine) {
    vec2 unit = vec2(sun_cosine_to_unit(here.sun_cosine), altitude_to_unit(here.altitude));
    vec2 uv = table_uv(unit, texture_size(multiple_scattering));
    vec3 glow = sample_clamped(multiple_scattering, uv).rgb;
    vec3 sunlight = sun_transmittance(here.altitude, here.sun_cosine);
    return here.air.rayleigh_per_m * (glow + sunlight * rayleigh_phase(cosine))
         + here.air.aerosol_per_m * (glow + sunlight * cornette_shanks(cosine, AEROSOL_ANISOTROPY));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec3 size = texture_size(scattering);
    vec3 direction = air_direction_from_unit(vec2(texel) / vec2(size.xy - 1), altitude);
    vec3 sun = vec3(sqrt(saturate(1.0 - square(sun_cosine))), 0.0, sun_cosine);
    vec3 light = vec3(0.0);
    vec3 through = vec3(1.0);
    float start = 0.0;
    for (int i = 0; i <= (size.z - 1) * STEPS_PER_SLICE; i++) {
        float end = air_distance_from_unit(float(i) / ((size.z - 1) * STEPS_PER_SLICE));
        AirStep here = step_through_air(altitude, direction, sun, start, end);
        light += through * here.length_m * scattered_per_m(here, dot(direction, sun));
        through *= here.transmittance;
        start = end;
        if (i % STEPS_PER_SLICE == 0) {
            store(scattering, ivec3(texel, i / STEPS_PER_SLICE), vec4(light, 0.0));
            store(transmittance, ivec3(texel, i / STEPS_PER_SLICE), vec4(through, 0.0));
        }
    }
}
