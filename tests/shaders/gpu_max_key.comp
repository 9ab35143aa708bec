#version 460
// Keeps the greatest 64-bit key, and counts the threads with one atomic a subgroup.
#include "lib/kernel.glsl"

layout(local_size_x = 64) in;

BUFFER_ALIGNED(Keys, uint64_t, 8);

UNIFORMS(Parameters) {
    Keys keys;
    Keys greatest;
    Uints threads;
};

void main() {
    atomicMax(greatest.at[0], keys.at[thread_index()]);
    uint count = subgroupAdd(1u);
    if (subgroupElect()) {
        atomicAdd(threads.at[0], count);
    }
}
