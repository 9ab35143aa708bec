#version 460
// Reads the selected patches; tessellates each in a workgroup and draws it into the view's keys.
#include "lib/kernel.glsl"

const int THREADS = 96;
layout(local_size_x = THREADS) in;

#include "raster/draw.glsl"
#include "terrain/ground.glsl"
#include "terrain/numbers.glsl"
#include "terrain/quadtree.glsl"

UNIFORMS(Parameters) {
    Uints patches;
    uint capacity;
    QueueStates state;
};

const int FACES = 2 * PATCH_CELLS * PATCH_CELLS;
const int SEAMS = 2 * PATCH_CELLS;  // slivers that close the edges: one for every other vertex

shared float splits[3];  // of the parent, and of its neighbours on this patch's side in x and y
shared float heights[PATCH_VERTICES];
shared vec4 corners[PATCH_VERTICES];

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

// Gives a triangle's vertices, anticlockwise from above; false if it is a seam that is not needed.
bool triangle_vertices(Cell node, int triangle, out ivec2 a, out ivec2 b, out ivec2 c) {
    if (triangle < FACES) {
        a = ivec2(triangle / 2 % PATCH_CELLS, triangle / 2 / PATCH_CELLS);
        b = a + ivec2(1, triangle % 2);
        c = a + ivec2(1 - triangle % 2, 1);
        return true;
    }
    // Beside a coarser patch a vertex lies on that one's edge, but for rounding. This fills it.
    int seam = triangle - FACES;
    b = ivec2(seam * 2 % PATCH_CELLS + 1, seam / (PATCH_CELLS / 2) % 2 * PATCH_CELLS);
    b = seam < PATCH_CELLS ? b : b.yx;
    a = b - (b & 1);
    c = b + (b & 1);
    return morph_of(node, b) < 0.01;
}

// From above the ground, whatever faces away lies behind something that does not.
bool faces_away(Corner a, Corner b, Corner c) {
    vec2 one = b.raster.xy - a.raster.xy;
    vec2 other = c.raster.xy - a.raster.xy;
    bool projected = ((a.outside | b.outside | c.outside) & ~OUTSIDE_TILE) == 0u;
    return projected && one.x * other.y - one.y * other.x > 0.01;
}

void draw_face(Cell node, int triangle, uint primitive) {
    ivec2 vertices[3];
    if (triangle_vertices(node, triangle, vertices[0], vertices[1], vertices[2])) {
        Corner a = make_corner(corners[slot_of(vertices[0])]);
        Corner b = make_corner(corners[slot_of(vertices[1])]);
        Corner c = make_corner(corners[slot_of(vertices[2])]);
        if (triangle >= FACES || !faces_away(a, b, c)) {
            draw_triangle(a, b, c, primitive);
        }
    }
}

void main() {
    uint slot = group_index();
    int lane = int(gl_LocalInvocationIndex);
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    Cell node = numbered_cell(patches.at[within_capacity(slot, capacity)]);
    // The last threads have no vertex of a small patch, so they judge its parents.
    int judge = THREADS - 1 - lane;
    if (judge < 3) {
        Cell parent = parent_of(node);
        parent.at += ((node.at & 1) * 2 - 1) * ivec2(judge == 1, judge == 2);
        splits[judge] = split_amount(parent);
    }
    [[dont_unroll]] for (int i = lane; i < PATCH_VERTICES; i += THREADS) {
        vec2 offset = vertex_offset(node.level, node.at * PATCH_CELLS + vertex_in(i));
        heights[i] = position_at(offset, surface_height(offset)).z;
    }
    barrier();
    [[dont_unroll]] for (int i = lane; i < PATCH_VERTICES; i += THREADS) {
        corners[i] = morphed_corner(node, vertex_in(i));
    }
    barrier();
    uint number = patch_number(slot, int(node.level) - int(levels.map_level));
    [[dont_unroll]] for (int triangle = lane; triangle < FACES + SEAMS; triangle += THREADS) {
        draw_face(node, triangle, primitive_number(KIND_TERRAIN, number));
    }
}
