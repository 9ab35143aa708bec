// The cells that blades grow from, and the ranks of their blades.
#ifndef GRASS_CELLS
#define GRASS_CELLS

#include "grass/sward.glsl"
#include "lists/windows.glsl"
#include "terrain/ground.glsl"

UNIFORMS(GrassWindows) {
    vec2 corners[MAX_LEVELS];  // of each level's first cell, from the camera
    vec3 shadow_sweep;         // from a tip to the end of its shadow
    float shadow_range_m;
} grass_windows;

struct CellBox {
    vec2 corner;
    float side_m;
    vec3 centre;  // of the roots
    vec3 half_size;
};

CellBox cell_square(Cell cell) {
    float side_m = grass.cell_m * exp2(float(cell.level));
    vec2 corner = grass_windows.corners[cell.level]
                + vec2(cell.at - windows.first_cell[cell.level]) * side_m;
    return CellBox(corner, side_m, vec3(corner + 0.5 * side_m, 0.0), vec3(0.5 * side_m));
}

CellBox cell_box(Cell cell) {
    const float BULGE = 0.25;  // of the side: how far the ground may leave its tangent plane
    CellBox box = cell_square(cell);
    box.centre = position_at(box.centre.xy, ground_height(box.centre.xy));
    vec2 slope = abs(ground_slope(box.centre.xy, 0.0));
    box.half_size.z = box.side_m * (0.5 * (slope.x + slope.y) + BULGE);
    return box;
}

// Level L holds the ranks from 4^-(L+1) to 4^-L, evenly and in order.
float blade_rank(uint level, uint index) {
    return exp2(-2.0 * level) * (0.25 + 0.75 * (index + 0.5) / BLADES_PER_CELL);
}

uint blades_under_limit(uint level, float limit) {
    return uint(ceil(BLADES_PER_CELL * ramp(0.25, 1.0, limit * exp2(2.0 * level))));
}

bool rank_is_drawn(float rank, float distance) {
    return distance < grass.range_m && rank < rank_limit(distance);
}

#endif
