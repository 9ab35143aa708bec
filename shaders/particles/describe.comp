#version 460
// Reads the particles' keys; writes what the AOVs need of those that belong to a swarm.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "particles/specks.glsl"
#include "particles/swarm.glsl"
#include "raster/view.glsl"

UNIFORMS(Parameters) {
    Specks specks;
};

void main() {
    ivec2 pixel;
    uint64_t key = tile_pixel(pixel) ? specks.keys.at[tile_index(pixel)] : 0ul;
    if (key == 0ul || key_primitive(key) >> SWARM_SHIFT != swarm.number) {
        return;
    }
    Particle particle = numbered_particle(key_primitive(key) & (1u << SWARM_SHIFT) - 1u);
    vec3 position = position_of(particle, swarm.now);
    vec3 normal = swarm.kind == LEAVES ? attitude_of(particle, swarm.now)[2] : normalize(position);
    specks.items.at[tile_index(pixel)] = Speck(albedo_of(particle),
                                               faceforward(normal, position, normal),
                                               position_of(particle, swarm.next_frame) - position);
}
