// How the visibility buffer names a patch. A point's place on the ground says all else about it.
#ifndef TERRAIN_NUMBERS
#define TERRAIN_NUMBERS

const int SCALE_BIAS = 32;

// The patch's cells are 2^scale samples of the map wide.
uint patch_number(int scale) {
    return uint(scale + SCALE_BIAS);
}

int patch_scale(uint number) {
    return int(number) - SCALE_BIAS;
}

#endif
