// How the visibility buffer names a patch: by its place in the frame's list, and its scale.
#ifndef TERRAIN_NUMBERS
#define TERRAIN_NUMBERS

const uint SCALE_BITS = 6u;
const int SCALE_BIAS = 32;

// The patch's cells are 2^scale samples of the map wide.
uint patch_number(uint slot, int scale) {
    return slot << SCALE_BITS | uint(scale + SCALE_BIAS);
}

int patch_scale(uint number) {
    return int(number & ((1u << SCALE_BITS) - 1u)) - SCALE_BIAS;
}

#endif
