#version 460
// Writes every phase function at evenly spaced cosines, and the moments declared for the air's.
#include "lib/kernel.glsl"
#include "sky/march.glsl"

layout(local_size_x = 64) in;

BUFFER(Rows, vec4);

UNIFORMS(Parameters) {
    uint count;
    float g;
    Rows result;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    float cosine = 2.0 * (i + 0.5) / count - 1.0;
    if (i < count) {
        result.at[i] = vec4(henyey_greenstein(cosine, g), cornette_shanks(cosine, g),
                            rayleigh_phase(cosine), aerosol_phase(cosine));
    } else if (i == count) {
        result.at[i] = vec4(AEROSOL_MOMENTS, RAYLEIGH_SECOND_MOMENT, 0.0);
    }
}
