#version 460
// Reads the samples of this frame and the last few; writes each froxel's radiance, as it arrives
// through the air, and its optical depth.
#include "lib/kernel.glsl"
#include "fog/history.glsl"
#include "fog/lamps.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    vec3 albedo;
    float ambient;
    float multiple_scattering;
    Image3D result;
};

// Sunlight that the fog has scattered before, for each unit of the beam. Deep in a thick layer it
// tends to Eddington's 2 mu + 3 mu^2; the constant is for the flanks of banks under a low sun.
float diffused_sunlight(float sun_depth) {
    float mu = saturate(sky.sun.z);
    float built_up = (0.4 + mu * (2.0 + 3.0 * mu)) * (1.0 - exp(-sun_depth));
    return built_up * diffuse_transmittance(sun_depth * max(mu, 0.2));
}

vec3 sun_in_fog(FogSample here, vec3 position, vec3 direction) {
    float cosine = dot(direction, sky.sun);
    float g = fog.anisotropy;
    float once = exp(-here.sun_depth) * henyey_greenstein(cosine, g);
    float again = diffused_sunlight(here.sun_depth) * henyey_greenstein(cosine, 0.7 * g * g);
    return sunlight_at(position, altitude_of(position)) * here.sun_visibility
         * (once + multiple_scattering * again * albedo);
}

void main() {
    ivec3 froxel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(froxel, fog.grid))) {
        return;
    }
    vec3 direction = froxel_direction(froxel.xy);
    vec2 span = vec2(slice_distance(froxel.z), slice_distance(froxel.z + 1.0));
    float distance = slice_distance(froxel.z + 0.5);
    FogSample here = blended_fog_sample(froxel, direction * distance);

    // Forward scattering favours the part of the sky that the ray points to.
    vec3 radiance = ambient * ambient_irradiance(direction * fog.anisotropy) / PI
                  + sun_in_fog(here, direction * distance, direction);
    for (uint i = 0u; i < sky.lamp_count; i++) {
        radiance += lamp_in_fog(sky.lamps[i], direction, span, here.extinction_per_m);
    }

    // Fog that hides a surface hides only the air behind itself, so the air before it is added.
    Veil air = air_veil(air_uv(direction), distance);
    radiance = air.light + air.transmittance * albedo * radiance;
    store(result, froxel, vec4(radiance, here.extinction_per_m * (span.y - span.x)));
}
