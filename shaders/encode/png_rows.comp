#version 460
// Reads packed RGBA pixels; writes PNG scanlines: a filter byte, then the bytes of big-endian RGB,
// each less the byte above it.
#include "encode/stream.glsl"

const uint FILTER_UP = 2;
const uint CHANNEL_BYTES = CHANNEL_BITS / 8;
const uint PIXEL_BYTES = 3 * CHANNEL_BYTES;

uint byte_of(uint index, uint in_pixel) {
    uint bytes_after = CHANNEL_BYTES - 1 - in_pixel % CHANNEL_BYTES;
    return color_at(index)[in_pixel / CHANNEL_BYTES] >> (8 * bytes_after);
}

uint stream_sample(uint offset) {
    uint row_bytes = 1 + PIXEL_BYTES * size.x;
    uint row = offset / row_bytes;
    uint in_row = offset - row * row_bytes;
    if (in_row == 0) {
        return FILTER_UP;
    }
    uint index = row * size.x + (in_row - 1) / PIXEL_BYTES;
    uint in_pixel = (in_row - 1) % PIXEL_BYTES;
    uint above = row == 0 ? 0 : byte_of(index - size.x, in_pixel);
    return byte_of(index, in_pixel) - above;
}
