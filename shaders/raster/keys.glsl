// The visibility buffer: a 64-bit key for each sample, of which the greatest wins.
// The high word is reversed float depth and the low word the primitive's number; 0 is empty.
#ifndef RASTER_KEYS
#define RASTER_KEYS

BUFFER_ALIGNED(Keys, uint64_t, 8);

// A primitive's number is its kind, above its index in that kind's ordered list. Blades are the
// last kind, and the most numerous, so their indices run on through the whole upper half.
const uint KIND_SHIFT = 29;
const uint KIND_NONE = 0;
const uint KIND_TERRAIN = 1;
const uint KIND_OBJECT = 2;
const uint KIND_SCATTER = 3;
const uint KIND_BLADE = 4;

// Water needs no index, so it is a single number that the empty kind has to spare.
const uint KIND_WATER = 5;
const uint WATER_PRIMITIVE = 1;

uint primitive_number(uint kind, uint index) {
    return kind << KIND_SHIFT | index;
}

uint64_t make_key(float depth, uint primitive) {
    return packUint2x32(uvec2(primitive, floatBitsToUint(depth)));
}

float key_depth(uint64_t key) {
    return uintBitsToFloat(unpackUint2x32(key).y);
}

uint key_primitive(uint64_t key) {
    return unpackUint2x32(key).x;
}

uint key_kind(uint64_t key) {
    uint primitive = key_primitive(key);
    return primitive == WATER_PRIMITIVE ? KIND_WATER : min(primitive >> KIND_SHIFT, KIND_BLADE);
}

uint key_index(uint64_t key) {
    return key_primitive(key) - (min(key_primitive(key) >> KIND_SHIFT, KIND_BLADE) << KIND_SHIFT);
}

#endif
