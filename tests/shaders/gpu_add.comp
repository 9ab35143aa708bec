#version 460
// Adds to each value its index times `slope`, plus `amount`.
#include "lib/kernel.glsl"

layout(constant_id = 0) const uint GROUP_SIZE = 64;
layout(local_size_x = 64, local_size_x_id = 0) in;

UNIFORMS(Parameters) {
    Uints values;
    uint count;
    uint slope;
    uint amount;
};

void main() {
    uint index = thread_index();
    if (index < count) {
        values.at[index] += index * slope + amount;
    }
}
