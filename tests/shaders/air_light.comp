#version 460
// Writes the light at the camera in lux, the air's veil over 5 km, and the exposure.
#include "lib/kernel.glsl"
#include "shade/lamps.glsl"

layout(local_size_x = 1) in;

BUFFER(Colors, vec3);

UNIFORMS(Parameters) {
    Colors result;
};

void main() {
    result.at[0] = sunlight_at(vec3(0.0), sky.altitude) / exposure();
    result.at[1] = sky_irradiance(UP) / exposure();
    result.at[2] = lamp_irradiance(vec3(0.0), UP) / exposure();
    result.at[3] = air_veil(air_uv(vec3(0.0, 1.0, 0.0)), 5000.0).light / exposure();
    result.at[4] = vec3(exposure());
}
