#version 460
// Reads the ground; writes de Boer's error for each node of one level that is coarser than the
// map: how far its triangles lie from the samples beneath them. A workgroup takes a node.
#include "lib/kernel.glsl"
#include "terrain/patch.glsl"
#include "terrain/surround.glsl"

const int THREADS = 32;
layout(local_size_x = THREADS) in;

UNIFORMS(Parameters) {
    int scale;        // a cell is 2^scale samples wide
    int probe_scale;  // and is compared with every 2^probe_scale-th sample
    ivec2 nodes;
    Uints table;      // floats, which order as their bits do; zero at first
};

shared float heights[PATCH_VERTICES];

float mesh_height(ivec2 from_corner) {
    ivec2 cell = min(from_corner >> scale, PATCH_CELLS - 1);
    vec2 within = vec2(from_corner - (cell << scale)) / float(1 << scale);
    float first = heights[slot_of(cell)];
    float middle = heights[slot_of(cell + (within.x > within.y ? ivec2(1, 0) : ivec2(0, 1)))];
    float last = heights[slot_of(cell + 1)];
    return first + max(within.x, within.y) * (middle - first)
                 + min(within.x, within.y) * (last - middle);
}

void main() {
    int node = int(group_index());
    int lane = int(gl_LocalInvocationIndex);
    if (node >= nodes.x * nodes.y) {
        return;
    }
    ivec2 corner = ivec2(node % nodes.x, node / nodes.x) * (PATCH_CELLS << scale);
    for (int slot = lane; slot < PATCH_VERTICES; slot += THREADS) {
        vec2 offset = vec2(corner + (vertex_in(slot) << scale)) / ground.texels_per_m;
        heights[slot] = max(lie_at(offset, 0.0, true).height, ground.water_level);
    }
    barrier();
    ivec2 probes = (min(ivec2(PATCH_CELLS << scale), ground.cells - corner) >> probe_scale) + 1;
    float error = 0.0;
    for (int i = lane; i < probes.x * probes.y; i += THREADS) {
        ivec2 probe = ivec2(i % probes.x, i / probes.x) << probe_scale;
        float height = max(fetch(ground.heights, corner + probe + RIM, 0).x, ground.water_level);
        error = max(error, abs(height - mesh_height(probe)));
    }
    error = subgroupMax(error);
    if (subgroupElect()) {
        atomicMax(table.at[node], floatBitsToUint(error));
    }
}
