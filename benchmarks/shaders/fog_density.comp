#version 460
// Writes the fog's extinction at the middle of each cell of a box, for a path tracer.
#include "lib/kernel.glsl"
#include "fog/density.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    vec3 corner;  // from the camera
    vec3 cell_m;
    uvec3 cells;
    Floats result;
};

void main() {
    uvec3 cell = gl_GlobalInvocationID;
    if (all(lessThan(cell, cells))) {
        vec3 middle = corner + (cell + 0.5) * cell_m;
        result.at[(cell.z * cells.y + cell.y) * cells.x + cell.x] =
            fog_between(middle - UP, middle + UP, 0.5).extinction_per_m;
    }
}
