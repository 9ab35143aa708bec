#version 460
// Reads a stand's selected cells; writes how many blades each has, and a box around them.
#include "lib/kernel.glsl"
#include "grass/blade.glsl"
#include "grass/cells.glsl"
#include "lists/queue.glsl"

layout(local_size_x = 64) in;

UNIFORMS(Parameters) {
    Uints cells;
    uint capacity;
    QueueStates state;
    PlantedCells planted;
};

void main() {
    uint slot = thread_index();
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    Cell cell = numbered_cell(cells.at[slot]);
    CellBox box = cell_box(cell);
    CellBox around = around_blades(box);
    planted.at[slot] = Planted(around.centre, blades_drawn_in(cell, box), around.half_size);
}
