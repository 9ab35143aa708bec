#version 460
// The class of what is seen. Shown as a hue for each, and black sky.
#include "aov/write.glsl"

// Users store these numbers, so they stay as they are when kinds of key are renumbered.
// They index CLASSES in offline_render/frame.py.
const uint CLASS_SKY = 0;
const uint CLASS_TERRAIN = 1;
const uint CLASS_GRASS = 2;
const uint CLASS_TREE = 3;
const uint CLASS_ROCK = 4;
const uint CLASS_WATER = 5;
const uint CLASS_OBJECT = 6;
const uint CLASS_PARTICLE = 7;
const uvec4 CLASS_OF_FORM = uvec4(CLASS_TREE, CLASS_ROCK, CLASS_OBJECT, CLASS_SKY);

const float HUE_STEP = 0.27;  // in turns: no two of the first eleven classes look alike
const float FIRST_HUE = 0.08;

vec3 aov_of(Hit hit) {
    switch (hit.kind) {
    case KIND_TERRAIN: return vec3(CLASS_TERRAIN);
    case KIND_BLADE: return vec3(CLASS_GRASS);
    case KIND_OBJECT: return vec3(CLASS_OBJECT);
    case KIND_SCATTER: return vec3(CLASS_OF_FORM[form_of(hit.index)]);
    case KIND_WATER: return vec3(CLASS_WATER);
    default: return vec3(CLASS_SKY);
    }
}

vec3 aov_of(Hit hit, Speck speck) {
    return vec3(CLASS_PARTICLE);
}

vec3 false_color(vec3 id) {
    return id.x == CLASS_SKY ? vec3(0.0) : color_wheel(FIRST_HUE + HUE_STEP * (id.x - 1.0));
}
