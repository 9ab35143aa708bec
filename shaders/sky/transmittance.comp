#version 460
// Writes the transmittance from every altitude to space, in every direction above the horizon.
#include "lib/kernel.glsl"
#include "sky/atmosphere.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Image2D result;
};

const int STEPS = 64;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 unit = vec2(texel) / vec2(texture_size(result) - 1);
    float altitude = altitude_from_unit(unit.y);
    float cos_zenith = mix(horizon_cosine(altitude), 1.0, square(unit.x));
    float span = distance_to_space(altitude, cos_zenith);
    vec4 depth = vec4(0.0);
    float start = 0.0;
    for (int i = 1; i <= STEPS; i++) {
        // Steps grow linearly, since the air is densest at the start.
        float end = span * square(float(i) / STEPS);
        Air air = air_between(altitude_along(altitude, cos_zenith, start),
                              altitude_along(altitude, cos_zenith, end));
        depth += air.extinction_per_m * (end - start);
        start = end;
    }
    store(result, texel, exp(-depth));
}
