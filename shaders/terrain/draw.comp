#version 460
// Reads the selected patches; tessellates each in a workgroup and draws it into the view's keys.
#include "lib/kernel.glsl"

const uint THREADS = 128;
layout(local_size_x = THREADS) in;

#include "raster/draw.glsl"
#include "terrain/ground.glsl"
#include "terrain/quadtree.glsl"

UNIFORMS(Parameters) {
    Uints patches;
    uint capacity;
    QueueStates state;
};

const int SIDE = PATCH_CELLS + 1;
const uint VERTICES = SIDE * SIDE;
const uint FACES = 2 * PATCH_CELLS * PATCH_CELLS;
const uint SEAMS = 2 * PATCH_CELLS;  // slivers that close the edges: one for every other vertex
const uint NUMBERS_PER_PATCH = 1024;

shared float splits[3];  // of the parent, and of its neighbours on this patch's side in x and y
shared float heights[VERTICES];
shared vec4 corners[VERTICES];

uint slot_of(ivec2 vertex) {
    return uint(vertex.y * SIDE + vertex.x);
}

// A vertex on the parent's edge goes by the coarser of the two sides, so both agree on it.
float morph_of(Cell node, ivec2 vertex) {
    bvec2 on_edge = equal(vertex, (node.at & 1) * PATCH_CELLS);
    return min(splits[0], min(on_edge.x ? splits[1] : 1.0, on_edge.y ? splits[2] : 1.0));
}

// Vertices that the parent lacks rise from its triangles to their own height.
vec4 morphed_corner(Cell node, ivec2 vertex) {
    ivec2 odd = vertex & 1;
    float fine = heights[slot_of(vertex)];
    precise float coarse = 0.5 * (heights[slot_of(vertex - odd)] + heights[slot_of(vertex + odd)]);
    precise float height = fine + (1.0 - morph_of(node, vertex)) * (coarse - fine);
    return project(vec3(vertex_offset(node.level, node.at * PATCH_CELLS + vertex), height));
}

// Gives a triangle's vertices; false if it is a seam that is not needed.
bool triangle_vertices(Cell node, uint triangle, out ivec2 a, out ivec2 b, out ivec2 c) {
    if (triangle < FACES) {
        a = ivec2(triangle / 2u % PATCH_CELLS, triangle / 2u / PATCH_CELLS);
        b = a + (triangle % 2u == 0u ? ivec2(1, 0) : ivec2(0, 1));
        c = a + 1;
        return true;
    }
    // Beside a coarser patch a vertex lies on that one's edge, but for rounding. This fills it.
    uint seam = triangle - FACES;
    b = ivec2(seam * 2u % PATCH_CELLS + 1u, seam / (PATCH_CELLS / 2) % 2u * PATCH_CELLS);
    b = seam < PATCH_CELLS ? b : b.yx;
    a = b - (b & 1);
    c = b + (b & 1);
    return morph_of(node, b) < 0.01;
}

Corner corner_at(ivec2 vertex) {
    return make_corner(corners[slot_of(vertex)]);
}

void main() {
    uint slot = group_index();
    uint lane = gl_LocalInvocationIndex;
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    Cell node = numbered_cell(patches.at[slot]);
    if (lane < 3u) {
        Cell parent = parent_of(node);
        parent.at += ((node.at & 1) * 2 - 1) * ivec2(lane == 1u, lane == 2u);
        splits[lane] = split_amount(parent);
    }
    [[dont_unroll]] for (uint i = lane; i < VERTICES; i += THREADS) {
        ivec2 vertex = node.at * PATCH_CELLS + ivec2(i % SIDE, i / SIDE);
        vec2 offset = vertex_offset(node.level, vertex);
        heights[i] = position_at(offset, ground_height(offset)).z;
    }
    barrier();
    [[dont_unroll]] for (uint i = lane; i < VERTICES; i += THREADS) {
        corners[i] = morphed_corner(node, ivec2(i % SIDE, i / SIDE));
    }
    barrier();
    [[dont_unroll]] for (uint triangle = lane; triangle < FACES + SEAMS; triangle += THREADS) {
        ivec2 a, b, c;
        if (triangle_vertices(node, triangle, a, b, c)) {
            uint primitive = primitive_number(KIND_TERRAIN, slot * NUMBERS_PER_PATCH + triangle);
            draw_triangle(corner_at(a), corner_at(b), corner_at(c), primitive);
        }
    }
}
