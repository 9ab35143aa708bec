// The queue between the two kernels that draw a stand: one item for each quad of each ribbon.
#ifndef GRASS_SEGMENTS
#define GRASS_SEGMENTS

#include "grass/pieces.glsl"
#include "lists/queue.glsl"

layout(constant_id = 1) const uint HEAD = NO_HEAD;  // the stand's: leaves need no code for heads

BUFFER_ALIGNED(PackedSegments, uvec2, 8);

UNIFORMS(Harvest) {
    uint stand_index;
    Crop crop;
    PackedSegments segments;
    uint capacity;
    QueueStates state;
} harvest;

Stand harvested_stand() {
    Stand stand = grass.stands[harvest.stand_index];
    stand.head = HEAD;
    return stand;
}

struct Segment {
    uint number;  // of its ribbon, within the stand
    Cut cut;
    uint index;   // along the first strip, and then the second
};

uvec2 pack_segment(Segment segment) {
    Cut cut = segment.cut;
    uint start = uint(cut.start * BURIED_STEPS + 0.5);
    return uvec2(segment.number,
                 segment.index | cut.segments << 8 | cut.strips << 16 | start << 24);
}

Segment unpack_segment(uvec2 stored) {
    Cut cut = Cut(float(stored.y >> 24) / BURIED_STEPS, stored.y >> 8 & 255u,
                  stored.y >> 16 & 255u);
    return Segment(stored.x, cut, stored.y & 255u);
}

#endif
