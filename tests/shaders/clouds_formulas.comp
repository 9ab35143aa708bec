#version 460
// Writes, for each pair of inputs: the droplets' phase function, its blurred octave, and the mean
// density between two edge depths.
#include "lib/kernel.glsl"
#include "clouds/light.glsl"

layout(local_size_x = 64) in;

BUFFER(Pairs, vec2);
BUFFER(Triples, vec3);
UNIFORMS(Parameters) {
    Pairs inputs;
    Triples result;
};

void main() {
    vec2 pair = inputs.at[thread_index()];
    result.at[thread_index()] = vec3(droplet_phase(pair.x, 1.0),
                                     droplet_phase(pair.x, OCTAVE_SHARPNESS), mean_density(pair));
}
