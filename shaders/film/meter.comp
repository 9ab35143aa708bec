#version 460
// Reads the daylight; writes the cd/m2 that one unit of exposed radiance stands for.
#include "lib/kernel.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 1) in;

UNIFORMS(Parameters) {
    Floats result;
};

void main() {
    result.at[0] = 1.0 / exposure();
}
