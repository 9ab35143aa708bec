#version 460
// Writes how many of a loop's iterations the driver really ran.
#include "lib/kernel.glsl"

layout(local_size_x = 1) in;

UNIFORMS(Parameters) {
    Uints result;
    uint iterations;
};

void main() {
    result.at[0] = 0u;
    memoryBarrierBuffer();
    // An atomic keeps the compiler from replacing the loop by its sum.
    for (uint i = 0u; i < iterations; i++) {
        atomicAdd(result.at[0], 1u);
    }
}
