#version 460
// Reads the view's keys and clouds; adds its scattered rocks to the frame's radiance.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "scatter/rock/surface.glsl"
#include "scatter/samples.glsl"

vec3 shade_rock(uint index, vec3 position) {
    const float COARSER_MESH = 0.04;  // of its height: how far the one in the maps may stand out
    uint element;
    Instance rock = scatter.instances.at[numbered_instance(index, element)];
    Coat coat = boulder_coat(rock, position);
    vec3 lifted = position + 1.2 * solid_texel_m(length(position)) * rock_normal(rock, position);
    float visible = solid_sun_visibility(lifted, COARSER_MESH * rock.height_m * vec2(1.0, 2.0),
                                         vec2(1.0, 2.0));
    // A rock's flanks see out from under the trees, and the grass round it sends light back.
    const vec3 TURF_ALBEDO = vec3(0.07, 0.085, 0.035);
    float open_sky = coat.openness * rock.open_sky * sqrt(sky_past_trees(position.xy));
    vec3 sunlight = sunlight_on_solids(position);
    vec3 bounce = (0.6 - 0.4 * coat.normal.z) * TURF_ALBEDO * sunlight;
    vec3 irradiance = sunlight * visible * saturate(dot(coat.normal, sky.sun))
                    + open_sky * (ambient_irradiance(coat.normal) + bounce)
                    + lamp_irradiance(position, coat.normal);
    return coat.albedo * irradiance / PI;
}

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    uint waiting = samples_of_form(pixel, ROCK);
    if (waiting == 0u) {
        return;
    }
    SightLine line = sight_line_of(pixel);
    vec3 total = vec3(0.0);
    while (waiting != 0u) {
        Surface surface = take_surface(pixel, 0.0, waiting);
        Veil veil = medium(line, length(surface.position));
        total += surface.samples * seen_through(veil, shade_rock(surface.index, surface.position));
    }
    add_to_film(pixel, total, false);
}
