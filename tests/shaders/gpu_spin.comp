#version 460
// Keeps the device busy, and writes the hash that it computes meanwhile.
#include "lib/kernel.glsl"

layout(local_size_x = 1) in;

UNIFORMS(Parameters) {
    Uints result;
    uint64_t iterations;
};

void main() {
    uint hash = 1u;
    for (uint64_t i = 0ul; i < iterations; i++) {
        hash = (hash ^ (hash >> 15)) * 0x2c1b3c6du + 1u;
    }
    result.at[0] = hash;
}
