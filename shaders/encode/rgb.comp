#version 460
// Reads packed RGBA8 pixels; writes them as three bytes each.
#include "encode/stream.glsl"

uint stream_byte(uint offset) {
    return channel_of(pixels.at[offset / CHANNELS], offset % CHANNELS);
}
