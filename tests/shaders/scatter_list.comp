#version 460
// Writes a row for each site of the selected plots that is not empty.
#include "lib/kernel.glsl"
#include "scatter/sites.glsl"

struct Row {
    vec3 root;
    float height_m;
    float model;
    float layer;
};
BUFFER(Rows, Row);

UNIFORMS(Parameters) {
    Rows rows;
};

void main() {
    Plot plot;
    Instance thing = scatter.instances.at[thread_index()];
    if (own_plot(plot) && thing.height_m > 0.0) {
        rows.at[thread_index()] = Row(thing.root, thing.height_m, thing.model, thing.layer);
    }
}
