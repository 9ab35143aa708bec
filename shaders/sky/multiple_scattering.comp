#version 460
// Reads the transmittance table; writes the radiance of all scattered light by altitude and sun
// angle: its mean, and its first and second moments over direction, with the sun along x.
// Orders beyond the second are a geometric series (Hillaire 2020), one for each moment.
// The mean is a logarithm, because twilight falls tenfold from one texel to the next.
#include "lib/kernel.glsl"
#include "sky/march.glsl"

const int DIRECTIONS = 128;
layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Image2D glow;
    Image2D glow_flow;
    Image2D glow_spread;
};

const int STEPS = 16;
const float FAINTEST_GLOW = 1e-14;

struct Arriving {
    vec4 light;     // scattered once, by the air or the ground
    vec4 feedback;  // the share of a uniform glow that comes back
};

Arriving arriving_from(float altitude, vec3 direction, vec3 sun) {
    float radius = atmosphere.planet_radius + altitude;
    float horizon = horizon_cosine(altitude);
    bool meets_ground = direction.z < horizon;
    float span = meets_ground
        ? radius * (-direction.z - sqrt(square(direction.z) - square(horizon)))
        : distance_to_space(altitude, direction.z);
    Arriving sum = Arriving(vec4(0.0), vec4(0.0));
    vec4 through = vec4(1.0);
    AirStep here;
    for (int i = 0; i < STEPS; i++) {
        here = step_through_air(altitude, direction, span * square(float(i) / STEPS),
                                span * square(float(i + 1) / STEPS));
        sum.light += through * scattered_once(here, direction, sun);
        sum.feedback += through * scattered_evenly(here);
        through *= here.transmittance;
    }
    if (meets_ground) {
        float sun_cosine = dot(here.zenith, sun);
        vec4 irradiance = sun_transmittance(0.0, sun_cosine) * max(sun_cosine, 0.0);
        sum.light += through * irradiance * PLANET_ALBEDO / PI;
        sum.feedback += through * PLANET_ALBEDO;
    }
    return sum;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 unit = vec2(texel) / vec2(texture_size(glow) - 1);
    float sun_cosine = sun_cosine_from_unit(unit.x);
    vec3 sun = vec3(sqrt(saturate(1.0 - square(sun_cosine))), 0.0, sun_cosine);
    Arriving sum = Arriving(vec4(0.0), vec4(0.0));
    vec2 flow = vec2(0.0);
    vec3 spread = vec3(0.0);
    for (int i = 0; i < DIRECTIONS; i++) {
        vec3 direction = spiral_direction(i, DIRECTIONS, -1.0);
        Arriving one = arriving_from(altitude_from_unit(unit.y), direction, sun);
        sum.light += one.light;
        sum.feedback += one.feedback;
        flow += one.light.y * direction.xz;
        spread += one.light.y * (direction.xzx * direction.xzz - vec3(1.0, 1.0, 0.0) / 3.0);
    }
    vec4 mean = sum.light / (DIRECTIONS - sum.feedback) + FAINTEST_GLOW;
    store(glow, texel, log(mean));
    vec2 divisors = (DIRECTIONS - AEROSOL_MOMENTS * sum.feedback.y) * mean.y;
    store(glow_flow, texel, vec4(flow / divisors.x, 0.0, 0.0));
    store(glow_spread, texel, vec4(spread / divisors.y, 0.0));
}
