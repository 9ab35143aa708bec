#version 460
// Reads the ground; sets the bit of each cell whose blades may be seen or cast a shadow that is.
#include "lib/kernel.glsl"
#include "grass/cells.glsl"

layout(local_size_x = 64) in;

UNIFORMS(Parameters) {
    Uints selection;
};

void main() {
    uint number = thread_index();
    if (number >= windows.cell_count) {
        return;
    }
    Cell cell = numbered_cell(number);
    float first_rank = blade_rank(cell.level, 0u);
    CellBox box = cell_square(cell);
    if (!rank_is_drawn(first_rank, distance_to_box(box.centre, box.half_size))) {
        return;
    }
    box = cell_box(cell);
    float distance = distance_to_box(box.centre, box.half_size);
    vec3 sweep = distance < grass_windows.shadow_range_m ? grass_windows.shadow_sweep : vec3(0.0);
    vec3 blades = grass.reach_m * vec3(1.0, 1.0, 0.5);
    if (rank_is_drawn(first_rank, distance)
        && box_in_view(box.centre + UP * blades.z, box.half_size + blades, sweep)) {
        select_cell(selection, number);
    }
}
