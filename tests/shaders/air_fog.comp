#version 460
// Writes the fog's light in cd/m2 and its transmittance, for each (pixel, distance) given.
#include "lib/kernel.glsl"
#include "fog/froxels.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 64) in;

BUFFER(Points, vec3);
BUFFER(Veils, vec4);

UNIFORMS(Parameters) {
    uint count;
    Points points;
    Veils result;
};

void main() {
    uint i = min(gl_GlobalInvocationID.x, count - 1u);
    vec4 own = fog_up_to(points.at[i].xy, points.at[i].z).own;
    result.at[i] = vec4(own.rgb / exposure(), own.a);
}
