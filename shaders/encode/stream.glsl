// The body of the kernels that repack finished pixels: reads `pixels`, and writes `sample_count`
// samples to `result`. A kernel only defines stream_sample(). A thread owns one word of the stream,
// not one pixel, so stores are whole and coalesced whatever the width of the picture.
#include "lib/kernel.glsl"

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint CHANNEL_BITS = 8;  // of the pixels: 8 or 16
layout(constant_id = 1) const uint SAMPLE_BITS = 8;   // of the stream: 8 or 16

UNIFORMS(Parameters) {
    Uints pixels;  // packed sRGB RGBA, top row first
    Uints result;
    uvec2 size;
    uint sample_count;
};

const uint WORD_BITS = 32;
const uint LARGEST_LEVEL = (1u << CHANNEL_BITS) - 1;

// The sample at `offset` in the stream. Only its low SAMPLE_BITS are kept.
uint stream_sample(uint offset);

uvec3 color_at(uint index) {
    if (CHANNEL_BITS == 8) {
        return (uvec3(pixels.at[index]) >> uvec3(0, 8, 16)) & LARGEST_LEVEL;
    }
    uint red_green = pixels.at[2 * index];
    return uvec3(red_green, red_green >> 16, pixels.at[2 * index + 1]) & LARGEST_LEVEL;
}

void main() {
    const uint per_word = WORD_BITS / SAMPLE_BITS;
    uint last = sample_count - 1;
    uint word_index = thread_index();
    if (word_index > last / per_word) {
        return;
    }
    uint word = 0;
    for (uint i = 0; i < per_word; i++) {
        // Padding in the last word repeats the last sample, so that no read leaves the picture.
        uint value = stream_sample(min(word_index * per_word + i, last));
        word |= (value & ((1u << SAMPLE_BITS) - 1)) << (SAMPLE_BITS * i);
    }
    result.at[word_index] = word;
}
