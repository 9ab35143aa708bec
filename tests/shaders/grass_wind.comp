#version 460
// Writes the wind on a square lattice of one metre, without the eddies that would alias on it.
#include "lib/kernel.glsl"
#include "lib/wind.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

BUFFER(Velocities, vec2);

UNIFORMS(Parameters) {
    float ago_s;
    Velocities result;
};

void main() {
    uvec2 point = gl_GlobalInvocationID.xy;
    result.at[point.y * gl_NumWorkGroups.x * 8u + point.x] = wind_at(vec2(point), ago_s, 2.0);
}
