#version 460
// Copies the receivers into the links, which find_basins is then free to shorten.
#include "landforms/grid.glsl"
layout(local_size_x = 16, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Uints receivers;
    Uints links;
};

void main() {
    if (!inside(thread_cell())) return;
    uint index = index_of(thread_cell());
    links.at[index] = receivers.at[index];
}
