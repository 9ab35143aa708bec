#version 460
// Reads the block of an effect that a scene may lack; writes its members back as floats.
#include "lib/kernel.glsl"

layout(local_size_x = 1) in;

struct Inner {
    vec3 color;
    Floats data;
};

UNIFORMS(Effect) {
    float strength;
    Inner inner;
    mat2 matrix;
} effect;

UNIFORMS(Parameters) {
    Floats result;
};

void main() {
    result.at[0] = effect.strength;
    for (int i = 0; i < 3; i++) {
        result.at[1 + i] = effect.inner.color[i];
    }
    result.at[4] = float(uint64_t(effect.inner.data) != 0ul);
    result.at[5] = effect.matrix[1][1];
}
