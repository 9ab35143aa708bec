#version 460
// Reads packed RGBA pixels; writes three samples of each.
#include "encode/stream.glsl"

uint stream_sample(uint offset) {
    return color_at(offset / 3)[offset % 3];
}
