#version 460
// Writes the arguments of an indirect dispatch.
#include "lib/kernel.glsl"

layout(local_size_x = 1) in;

BUFFER(Grids, uvec3);

UNIFORMS(Parameters) {
    Grids grid;
    uint threads;
    uint group_size;
};

void main() {
    grid.at[0] = groups_for(threads, group_size);
}
