#version 460
// Reads the transmittance table; writes the mean radiance of all scattered light by altitude and
// sun angle. Orders beyond the second are taken as a geometric series (Hillaire 2020, section 5.5).
#include "lib/kernel.glsl"
#include "sky/march.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Image2D result;
};

const int DIRECTIONS = 64;
const int STEPS = 20;

// Adds the light that arrives from one direction, and the share of a uniform glow that does.
void gather_along(float altitude, vec3 direction, vec3 sun, inout vec3 light, inout vec3 feedback) {
    float radius = atmosphere.planet_radius + altitude;
    float horizon = horizon_cosine(altitude);
    bool meets_ground = direction.z < horizon;
    float span = meets_ground
        ? radius * (-direction.z - sqrt(square(direction.z) - square(horizon)))
        : distance_to_space(altitude, direction.z);
    vec3 through = vec3(1.0);
    AirStep here;
    for (int i = 0; i < STEPS; i++) {
        here = step_through_air(altitude, direction, sun, span * square(float(i) / STEPS),
                                span * square(float(i + 1) / STEPS));
        vec3 scattered = through * here.length_m
                       * (here.air.rayleigh_per_m + here.air.aerosol_per_m);
        light += scattered * sun_transmittance(here.altitude, here.sun_cosine) * ISOTROPIC_PHASE;
        feedback += scattered;
        through *= here.transmittance;
    }
    if (meets_ground) {
        vec3 irradiance = sun_transmittance(0.0, here.sun_cosine) * max(here.sun_cosine, 0.0);
        light += through * irradiance * PLANET_ALBEDO / PI;
        feedback += through * PLANET_ALBEDO;
    }
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 unit = vec2(texel) / vec2(texture_size(result) - 1);
    float sun_cosine = sun_cosine_from_unit(unit.x);
    vec3 sun = vec3(sqrt(saturate(1.0 - square(sun_cosine))), 0.0, sun_cosine);
    vec3 light = vec3(0.0);
    vec3 feedback = vec3(0.0);
    for (int i = 0; i < DIRECTIONS; i++) {
        gather_along(altitude_from_unit(unit.y), spiral_direction(i, DIRECTIONS, -1.0), sun,
                     light, feedback);
    }
    store(result, texel, vec4(light / (DIRECTIONS - feedback), 0.0));
}
