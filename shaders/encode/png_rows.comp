#version 460
// Reads packed RGBA8 pixels; writes PNG scanlines: a filter byte, then RGB less the row above.
#include "encode/stream.glsl"

const uint FILTER_UP = 2;

uint stream_byte(uint offset) {
    uint row_bytes = 1 + CHANNELS * size.x;
    uint row = offset / row_bytes;
    uint in_row = offset - row * row_bytes;
    if (in_row == 0) {
        return FILTER_UP;
    }
    uint index = row * size.x + (in_row - 1) / CHANNELS;
    uint channel = (in_row - 1) % CHANNELS;
    uint above = row == 0 ? 0 : pixels.at[index - size.x];
    return channel_of(pixels.at[index], channel) - channel_of(above, channel);
}
