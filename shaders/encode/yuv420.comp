#version 460
// Reads packed RGBA8 pixels; writes the Y, Cb and Cr planes of limited-range BT.709 4:2:0.
// The arithmetic is fixed point, so every device gives the same bytes.
#include "encode/stream.glsl"

const int FRACTION_BITS = 16;
const float PER_LEVEL = float(1 << FRACTION_BITS) / 255.0;

// ITU-R BT.709: the luma weights, and the codes that limited range gives to 0 and to a swing of 1.
const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);
const vec3 BLUE_DIFFERENCE = (vec3(0.0, 0.0, 1.0) - LUMA) / (2.0 * (1.0 - LUMA.b));
const vec3 RED_DIFFERENCE = (vec3(1.0, 0.0, 0.0) - LUMA) / (2.0 * (1.0 - LUMA.r));
const int LUMA_ZERO = 16;
const int CHROMA_ZERO = 128;
const float LUMA_SWING = 219.0;
const float CHROMA_SWING = 224.0;

const ivec3 Y_WEIGHTS = ivec3(round(LUMA * LUMA_SWING * PER_LEVEL));
const ivec3 CB_WEIGHTS = ivec3(round(BLUE_DIFFERENCE * CHROMA_SWING * PER_LEVEL));
const ivec3 CR_WEIGHTS = ivec3(round(RED_DIFFERENCE * CHROMA_SWING * PER_LEVEL));

const int CHROMA_FILTER_BITS = 3;  // the taps of chroma_sum() add up to 8

ivec3 color_at(uint index) {
    uint pixel = pixels.at[index];
    return ivec3(channel_of(pixel, 0), channel_of(pixel, 1), channel_of(pixel, 2));
}

// Rounds zero + dot(weights, color) / 2^bits to the nearest code.
uint quantize(ivec3 color, ivec3 weights, int zero, int bits) {
    ivec3 terms = color * weights;
    int rounding = 1 << (bits - 1);
    return uint(((zero << bits) + terms.r + terms.g + terms.b + rounding) >> bits);
}

// H.264 sites chroma on the even columns, halfway between two rows: 1 2 1 across, 1 1 down.
ivec3 chroma_sum(uvec2 site) {
    uint x = 2 * site.x;
    uint left = max(x, 1) - 1;
    uint right = min(x + 1, size.x - 1);
    ivec3 sum = ivec3(0);
    [[unroll]] for (uint down = 0; down < 2; down++) {
        uint row_start = min(2 * site.y + down, size.y - 1) * size.x;
        sum += color_at(row_start + left);
        sum += color_at(row_start + x) * 2;
        sum += color_at(row_start + right);
    }
    return sum;
}

uint stream_byte(uint offset) {
    uint luma_bytes = size.x * size.y;
    if (offset < luma_bytes) {
        return quantize(color_at(offset), Y_WEIGHTS, LUMA_ZERO, FRACTION_BITS);
    }
    uvec2 chroma_size = (size + 1) / 2;
    uint plane_bytes = chroma_size.x * chroma_size.y;
    bool is_red = offset - luma_bytes >= plane_bytes;
    uint index = offset - luma_bytes - (is_red ? plane_bytes : 0);
    uint row = index / chroma_size.x;
    ivec3 sum = chroma_sum(uvec2(index - row * chroma_size.x, row));
    ivec3 weights = is_red ? CR_WEIGHTS : CB_WEIGHTS;
    return quantize(sum, weights, CHROMA_ZERO, FRACTION_BITS + CHROMA_FILTER_BITS);
}
