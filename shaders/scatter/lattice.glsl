// The plots of every layer, as the levels of a stack of grids.
#ifndef SCATTER_LATTICE
#define SCATTER_LATTICE

#include "lists/windows.glsl"
#include "scatter/instance.glsl"

float plot_side_m(ScatterLayer layer) {
    return SITES_PER_SIDE * layer.spacing_m;
}

// From the camera.
vec2 plot_corner(ScatterLayer layer, ivec2 plot) {
    return layer.corner + vec2(plot - layer.own_plot) * plot_side_m(layer);
}

#endif
