// The quadtree of terrain patches, and de Boer's rule for when a patch must be split.
//
// A node is judged by the 3 x 3 block around it. Those blocks nest, and a parent's error is at
// least MORPH_RANGE times its children's. So any node can be judged without a traversal,
// neighbours differ by one level at most, and a node has finished morphing before it splits.
#ifndef TERRAIN_QUADTREE
#define TERRAIN_QUADTREE

#include "lib/eye.glsl"
#include "lists/windows.glsl"

const int PATCH_CELLS = 16;

struct Bounds {
    float error;  // the greatest height error of the node's triangles, in metres
    float low;
    float high;
};
BUFFER(BoundsTable, Bounds);

UNIFORMS(Quadtree) {
    BoundsTable table;                // from `map_level` up; each level has a border of one node
    uint table_first[MAX_LEVELS];
    ivec2 table_size[MAX_LEVELS];
    float error_scale[MAX_LEVELS];    // below `map_level`, a share of that level's error
    float least_error[MAX_LEVELS];    // the planet's curve
    float longest_range[MAX_LEVELS];  // keeps the numbered windows finite
    uint map_level;                   // whose vertices are the map's samples
    vec2 unit_m;                      // between the vertices of level 0
    ivec2 camera_unit;
    vec2 camera_fraction;
    float range_per_error;            // the distance at which an error of 1 m reaches the limit
    float morph_range;                // a node starts to split this many times further away
} quadtree;

// The same bits for a vertex whichever patch asks.
vec2 vertex_offset(uint level, ivec2 vertex) {
    ivec2 units = (vertex << level) - quadtree.camera_unit;
    precise vec2 offset = (vec2(units) - quadtree.camera_fraction) * quadtree.unit_m;
    return offset;
}

// Over the nodes within `reach` of this one.
Bounds bounds_around(Cell node, int reach) {
    uint level = max(node.level, quadtree.map_level);
    ivec2 size = quadtree.table_size[level];
    ivec2 first = clamp(((node.at - reach) >> (level - node.level)) + 1, ivec2(0), size - 1);
    ivec2 last = clamp(((node.at + reach) >> (level - node.level)) + 1, ivec2(0), size - 1);
    Bounds all = Bounds(0.0, FAR_AWAY, -FAR_AWAY);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            Bounds one = quadtree.table.at[quadtree.table_first[level] + y * size.x + x];
            all = Bounds(max(all.error, one.error), min(all.low, one.low), max(all.high, one.high));
        }
    }
    return all;
}

// 0 while a node serves as it is, rising to 1 as its children take their own shape.
float split_amount(Cell node) {
    if (node.level == 0u) {
        return 0.0;
    }
    if (node.level >= windows.levels) {
        return 1.0;
    }
    Bounds bounds = bounds_around(node, 1);
    vec3 low = vec3(vertex_offset(node.level, (node.at - 1) * PATCH_CELLS), bounds.low);
    vec3 high = vec3(vertex_offset(node.level, (node.at + 2) * PATCH_CELLS), bounds.high);
    vec3 camera = vec3(0.0, 0.0, eye.altitude);
    precise vec3 gap = max(max(low - camera, camera - high), 0.0);
    precise float distance = sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
    precise float error = bounds.error * quadtree.error_scale[node.level]
                        + quadtree.least_error[node.level];
    precise float range = min(error * quadtree.range_per_error, quadtree.longest_range[node.level]);
    precise float amount = (quadtree.morph_range - distance / range) / (quadtree.morph_range - 1.0);
    return saturate(amount);
}

Cell parent_of(Cell node) {
    return Cell(node.level + 1u, node.at >> 1);
}

#endif
