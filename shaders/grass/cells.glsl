// The cells of the stand that a kernel works on, and the ground under each.
#ifndef GRASS_CELLS
#define GRASS_CELLS

#include "grass/thinning.glsl"
#include "lib/eye.glsl"
#include "lists/windows.glsl"
#include "terrain/ground.glsl"

UNIFORMS(Plot) {
    uint stand_index;
    ivec2 own_cells[MAX_LEVELS];  // the cell of each level that the camera is over
    vec2 corners[MAX_LEVELS];     // of those, from the camera
} plot;

const float CLUMP_PULL_M = 0.15;  // no root is drawn further toward its clump
const float BULGE = 0.4;  // how far the ground may leave its tangent plane, over the distance

struct CellBox {
    vec2 corner;
    float side_m;
    vec3 centre;  // of the roots
    vec3 half_size;
};

// At the camera's own height, so no further from it than the cell is.
CellBox cell_square(Cell cell) {
    float side_m = grass.stands[plot.stand_index].thinning.cell_m * exp2(float(cell.level));
    vec2 corner = plot.corners[cell.level] + vec2(cell.at - plot.own_cells[cell.level]) * side_m;
    return CellBox(corner, side_m, vec3(corner + 0.5 * side_m, 0.0),
                   vec3(0.5 * side_m + CLUMP_PULL_M));
}

CellBox cell_box(Cell cell) {
    CellBox box = cell_square(cell);
    box.centre = position_at(box.centre.xy, ground_height(box.centre.xy));
    vec2 slope = abs(ground_slope(box.centre.xy, 0.0));
    box.half_size.z = box.half_size.x * (slope.x + slope.y + BULGE);
    return box;
}

// Grown to hold the blades too, which may hang down a slope and be widened by thinning.
CellBox around_blades(CellBox box) {
    Stand stand = grass.stands[plot.stand_index];
    float farthest = length(abs(box.centre) + box.half_size);
    float widest_m = max(3.0 * stand.width_m, stand.head_width_m)
                   / min(rank_limit(stand.thinning, min(farthest, stand.thinning.range_m)), 1.0);
    float hanging_m = stand.reach_m * min(box.half_size.z / box.half_size.x - BULGE, 1.0);
    box.centre.z += 0.5 * (stand.reach_m - hanging_m);
    box.half_size += vec3(vec2(stand.reach_m), 0.5 * (stand.reach_m + hanging_m)) + widest_m;
    return box;
}

uint blades_drawn_in(Cell cell, CellBox box) {
    return blades_drawn(grass.stands[plot.stand_index].thinning, cell.level,
                        distance_to_box(box.centre, box.half_size));
}

#endif
