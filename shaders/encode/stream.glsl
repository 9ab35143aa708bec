// The body of every encode kernel: reads `pixels`, and writes `byte_count` bytes to `result`.
// A kernel only defines stream_byte(). A thread owns one word of the stream, not one pixel, so
// stores are whole and coalesced whatever the width of the picture.
#include "lib/kernel.glsl"

layout(local_size_x = 256) in;

UNIFORMS(Parameters) {
    Uints pixels;  // packed sRGB RGBA8, top row first
    Uints result;
    uvec2 size;
    uint byte_count;
};

const uint WORD_BYTES = 4;
const uint CHANNELS = 3;

// The byte at `offset` in the stream. Only its low eight bits are kept.
uint stream_byte(uint offset);

uint channel_of(uint pixel, uint channel) {
    return (pixel >> (8 * channel)) & 0xff;
}

void main() {
    uint last_byte = byte_count - 1;
    uint word_index = thread_index();
    if (word_index > last_byte / WORD_BYTES) {
        return;
    }
    uint word = 0;
    [[unroll]] for (uint i = 0; i < WORD_BYTES; i++) {
        // Padding in the last word repeats the last byte, so that no read leaves the picture.
        uint offset = min(word_index * WORD_BYTES + i, last_byte);
        word |= (stream_byte(offset) & 0xff) << (8 * i);
    }
    result.at[word_index] = word;
}
