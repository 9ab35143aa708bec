#version 460
// Reads a stand's selected cells; writes their blades as they stand now, a thread for each.
#include "lib/kernel.glsl"
#include "grass/plant.glsl"
#include "lists/queue.glsl"

layout(local_size_x = BLADES_PER_CELL) in;

UNIFORMS(Parameters) {
    Uints cells;
    uint capacity;
    QueueStates state;
    vec3 sun;
    Crop crop;
    PlantedCells planted;
};

void main() {
    uint slot = group_index();
    uint index = gl_LocalInvocationIndex;
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    slot = within_capacity(slot, capacity);
    Cell cell = numbered_cell(cells.at[slot]);
    if (index >= planted.at[slot].count) {
        return;
    }
    Blade blade;
    Canopy canopy;
    uint number = slot * BLADES_PER_CELL + index;
    if (plant(cell, cell_square(cell), index, sun, blade, canopy)) {
        crop.blades.at[number] = pack_blade(blade, grass.stands[plot.stand_index].reach_m);
        crop.canopies.at[number] = pack_canopy(canopy);
    } else {
        crop.blades.at[number].form = 0u;
    }
}
