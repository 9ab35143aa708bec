#version 460
// Reads the view's keys and clouds; adds its scattered meshes to the frame's radiance.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "meshes/shade.glsl"
#include "scatter/mesh/surface.glsl"
#include "scatter/samples.glsl"

// A cell of the mesh that cast its shadow, unless that was exact.
float shadow_slack_m(Instance thing) {
    const float LEVELS_COARSER = 1.5;
    float level = mesh_level(tallness_px(thing)) - LEVELS_COARSER;
    int exact_level = scatter.meshes.meshes.at[scatter.layers[thing.layer].mesh].exact_level;
    return thing.height_m * exp2(-max(level, 0.0)) * saturate(exact_level - level);
}

vec3 shade_mesh(uint index, vec3 position, Setting setting) {
    uint triangle;
    Instance thing = scatter.instances.at[numbered_instance(index, triangle)];
    return mesh_radiance(scattered_surface(thing, triangle, position), setting, position,
                         sky_past_objects(position), shadow_slack_m(thing));
}

void main() {
    ivec2 pixel;
    if (tile_pixel(pixel)) {
        add_meshes(pixel, samples_of_form(pixel, MESH));
    }
}
