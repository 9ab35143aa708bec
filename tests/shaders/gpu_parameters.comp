#version 460
// Writes every kind of parameter back as floats.
#include "lib/kernel.glsl"

layout(local_size_x = 1) in;
layout(constant_id = 0) const uint COUNT = 8;
layout(constant_id = 1) const int SHIFT = -1;
layout(constant_id = 2) const bool FLAG = false;
layout(constant_id = 3) const float GAIN = 0.5;

struct Layer {
    float height;
    Floats data;
    vec3 color;
};

struct Record {
    vec3 position;
    uint id;
    float weight;
};

BUFFER(Records, Record);

UNIFORMS(Unused) {
    Records records;
} unused;

UNIFORMS(View) {
    bool enabled;
    mat3 rotation;
    mat3x2 projection;
    Layer layers[3];
} view;

UNIFORMS(Parameters) {
    vec3 point;
    Floats result;
    ivec2 cell;
    uint64_t key;
    Floats optional;
};

uint written = 0u;

void put(float value) {
    result.at[written++] = value;
}

void put(vec3 value) {
    put(value.x);
    put(value.y);
    put(value.z);
}

void main() {
    put(view.rotation * point);
    put(vec3(view.projection * point, view.enabled));
    put(view.layers[1].color);
    put(vec3(view.layers[0].height, view.layers[1].data.at[1], view.layers[2].height));
    put(vec3(cell, uint(key >> 40)));
    put(vec3(COUNT, SHIFT, FLAG));
    put(vec3(GAIN, uint64_t(optional) == 0ul, 0.0));
}
