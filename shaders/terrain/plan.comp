#version 460
// Reads how many patches were queued; writes a dispatch with a workgroup for each.
#include "lib/kernel.glsl"
#include "lists/queue.glsl"

layout(local_size_x = 1) in;

UNIFORMS(Parameters) {
    uint capacity;
    QueueStates state;
};

void main() {
    state.at[0].groups = groups_for(min(state.at[0].demand, capacity), 1u);
}
