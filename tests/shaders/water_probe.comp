#version 460
// Writes the water's level, the ground's height, its soil and the current at each offset.
#include "lib/kernel.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = 64) in;

BUFFER(Offsets, vec2);

UNIFORMS(Parameters) {
    uint count;
    Offsets offsets;
    Floats results;
};

void main() {
    uint i = thread_index();
    if (i < count) {
        vec2 offset = offsets.at[i];
        float height = ground_height(offset);
        float soil = ground_soil(offset, ground_slope(offset, 0.0), height);
        vec2 velocity = river_velocity(offset);
        float found[] = {water_level_at(offset), height, soil, velocity.x, velocity.y};
        for (uint j = 0u; j < found.length(); j++) {
            results.at[found.length() * i + j] = found[j];
        }
    }
}
