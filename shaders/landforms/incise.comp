#version 460
// Reads heights and the drainage tree; writes heights after one step of cutting by streams.
#include "landforms/tile.glsl"
layout(local_size_x = 16, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Ints heights;
    Uints receivers;
    Uints areas;
    Ints result;
    float incision;      // The share of its drop that a cell loses, per root of area in cells.
    float trenching;     // The depth, in cells, that a large stream cuts whatever its slope.
    float channel_head;  // The root of the area at which cutting starts.
};

const float GRADED_SLOPE = 0.02;  // Streams this gentle carry their load and cut no further.
const float MOST_OF_DROP = 0.5;   // More would be unstable.
const float LARGE_STREAM = 0.15;  // The root of its share of the tile.

void main() {
    uint index = index_of(thread_cell());
    uint receiver = receivers.at[index];
    int height = heights.at[index];
    int drop = times(height - heights.at[receiver], is_diagonal(index, receiver) ? SQRT_2 / 2 : ONE);
    int power = (whole_root(int(areas.at[index]) << 4) << 14) - fix(channel_head);

    // Where the power is negative the cell rises, so crests outlast the gullies between them.
    int share = min(times(power, incision), fix(MOST_OF_DROP));
    height -= times(max(drop - rise_of(fix(GRADED_SLOPE)), 0), share);
    int smallness = ONE - clamp(times(power >> level(), ONE * 256 / fix(LARGE_STREAM) * 256), 0, ONE);
    height -= rise_of(times(ONE - times(times(smallness, smallness), smallness), trenching));
    result.at[index] = height;
}
