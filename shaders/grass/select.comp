#version 460
// Reads the ground; sets the bit of each cell whose blades may be seen or cast a shadow that is.
#include "lib/kernel.glsl"
#include "grass/cells.glsl"

layout(local_size_x = 64) in;

UNIFORMS(Parameters) {
    Uints selection;
    vec3 shadow_sweep;  // from a tip to the end of its shadow
    float shadow_range_m;
    uint culling;
};

void main() {
    uint number = thread_index();
    if (number >= windows.cell_count) {
        return;
    }
    Cell cell = numbered_cell(number);
    CellBox flat_box = cell_square(cell);
    Placement placement = grass.stands[plot.stand_index].placement;
    if (blades_drawn_in(cell, flat_box) == 0u
        || !touches_region(placement, flat_box.centre.xy, flat_box.half_size.xy)) {
        return;
    }
    CellBox box = cell_box(cell);
    bool casts = distance_to_box(box.centre, box.half_size) < shadow_range_m;
    CellBox around = around_blades(box);
    bool seen = box_in_view(around.centre, around.half_size, casts ? shadow_sweep : vec3(0.0));
    if (blades_drawn_in(cell, box) > 0u && (seen || culling == 0u)) {
        select_cell(selection, number);
    }
}
