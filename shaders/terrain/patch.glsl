// The mesh of one patch: a square grid whose cells are cut from south-west to north-east.
#ifndef TERRAIN_PATCH
#define TERRAIN_PATCH

layout(constant_id = 1) const int PATCH_CELLS = 4;
const int PATCH_SIDE = PATCH_CELLS + 1;
const int PATCH_VERTICES = PATCH_SIDE * PATCH_SIDE;

int slot_of(ivec2 vertex) {
    return vertex.y * PATCH_SIDE + vertex.x;
}

ivec2 vertex_in(int slot) {
    return ivec2(slot % PATCH_SIDE, slot / PATCH_SIDE);
}

// A patch of a frame.
struct Patch {
    ivec2 at;     // among the nodes of its level
    uint level;
    vec3 morphs;  // split_amount() of its parent, and of the nodes beside that in x and in y
};
BUFFER_ALIGNED(Patches, Patch, 8);

#endif
