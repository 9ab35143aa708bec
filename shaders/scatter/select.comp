#version 460
// Reads the ground; sets the bit of each plot whose things may be seen, or shade what is.
#include "lib/kernel.glsl"
#include "scatter/lattice.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = 64) in;

UNIFORMS(Parameters) {
    Uints selection;
    vec3 shadow_per_height;
    uint culling;
};

const float BULGE = 0.6;  // how far the ground may leave its tangent plane, over the distance

bool is_wanted(ScatterLayer layer, ivec2 plot) {
    float half_m = 0.5 * plot_side_m(layer);
    vec2 middle = plot_corner(layer, plot) + half_m;
    if (length(max(abs(middle) - half_m, 0.0)) > layer.fade_m.y
        || !touches_region(layer.placement, middle, vec2(half_m))) {
        return false;
    }
    vec2 slope = abs(ground_slope(middle, half_m));
    vec3 centre = position_at(middle, ground_height(middle));
    vec3 half_size = half_m * vec3(1.0, 1.0, slope.x + slope.y + BULGE);
    return distance_to_box(centre, half_size) < layer.fade_m.y
        && (culling == 0u || box_in_view(centre, half_size + layer.reach_m,
                                         layer.casts * layer.reach_m * shadow_per_height));
}

void main() {
    uint number = thread_index();
    if (number >= windows.cell_count) {
        return;
    }
    Cell cell = numbered_cell(number);
    ScatterLayer layer = scatter.layers[cell.level];
    if (layer.spot_count > 0u || is_wanted(layer, cell.at)) {
        select_cell(selection, number);
    }
}
