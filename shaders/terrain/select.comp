#version 460
// Reads the quadtree's bounds; sets the bit of each node that is drawn as a patch.
#include "lib/kernel.glsl"
#include "terrain/quadtree.glsl"

layout(local_size_x = 64) in;

UNIFORMS(Parameters) {
    Uints selection;
};

bool in_view(Cell node) {
    vec2 low = vertex_offset(node.level, node.at * PATCH_CELLS);
    vec2 high = vertex_offset(node.level, (node.at + 1) * PATCH_CELLS);
    Bounds bounds = bounds_around(node, 0);
    float bottom = bounds.low - curvature_drop(max(abs(low), abs(high)));
    float top = bounds.high - curvature_drop(clamp(vec2(0.0), low, high));
    vec3 centre = vec3(0.5 * (low + high), 0.5 * (bottom + top) - eye.altitude);
    return box_in_view(centre, 0.5 * vec3(high - low, top - bottom), vec3(0.0));
}

void main() {
    uint number = thread_index();
    if (number >= windows.cell_count) {
        return;
    }
    Cell node = numbered_cell(number);
    if (in_view(node) && split_amount(parent_of(node)) > 0.0 && split_amount(node) == 0.0) {
        select_cell(selection, number);
    }
}
