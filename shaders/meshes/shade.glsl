// Adds the meshes in a pixel to the film. A kernel defines the function below.
#ifndef MESHES_SHADE
#define MESHES_SHADE

#include "meshes/light.glsl"
#include "shade/samples.glsl"

vec3 shade_mesh(uint index, vec3 position, Setting setting);

void add_meshes(ivec2 pixel, uint waiting) {
    const float SAME_SETTING = 0.01;  // as a share of the distance
    if (waiting == 0u) {
        return;
    }
    SightLine line = sight_line_of(pixel);
    Setting setting;
    Veil veil;
    float known_m = 0.0;
    vec3 total = vec3(0.0);
    while (waiting != 0u) {
        Surface surface = take_surface(pixel, 0.0, waiting);
        float distance = length(surface.position);
        if (abs(distance - known_m) > SAME_SETTING * distance) {
            known_m = distance;
            setting = setting_at(surface.position);
            veil = medium(line, distance);
        }
        total += surface.samples
               * seen_through(veil, shade_mesh(surface.index, surface.position, setting));
    }
    add_to_film(pixel, total, false);
}

#endif
