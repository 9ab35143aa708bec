#version 460
// Reads the ground; writes the height of the surface on a square lattice, for the host.
#include "lib/kernel.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    float spacing_m;
    uint side;
    Floats heights;
};

void main() {
    uvec2 point = gl_GlobalInvocationID.xy;
    if (all(lessThan(point, uvec2(side)))) {
        heights.at[point.y * side + point.x] = surface_height(vec2(point) * spacing_m);
    }
}
