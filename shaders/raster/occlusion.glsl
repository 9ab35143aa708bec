// Whether a box can change any sample of the view.
#ifndef RASTER_OCCLUSION
#define RASTER_OCCLUSION

#include "raster/view.glsl"

const int OCCLUDER_PX = 8;
const int MOST_OCCLUDERS_TESTED = 400;

ivec2 occluder_grid() {
    return (view.tile_size + OCCLUDER_PX - 1) / OCCLUDER_PX;
}

bool box_misses_tile(vec3 centre, vec3 half_size) {
    mat4 rows = transpose(view.clip_from_world);
    vec2 low = vec2(view.tile_origin) - 1.0;
    vec2 high = low + view.tile_size + 2.0;
    vec4 planes[5] = vec4[](rows[0] - low.x * rows[3], rows[1] - low.y * rows[3],
                            high.x * rows[3] - rows[0], high.y * rows[3] - rows[1], rows[2]);
    bool misses = false;
    [[unroll]] for (int i = 0; i < 5; i++) {
        misses = misses || dot(planes[i], vec4(centre, 1.0)) < -dot(abs(planes[i].xyz), half_size);
    }
    return misses;
}

// `occluders` holds the farthest depth in each square of a perspective view's tile.
bool box_is_hidden(Floats occluders, vec3 centre, vec3 half_size) {
    mat4 rows = transpose(view.clip_from_world);
    vec4 clip = project(centre);
    float nearest_w = clip.w - dot(abs(rows[3].xyz), half_size);
    if (nearest_w <= clip.z) {
        return false;
    }
    vec2 pixel = clip.xy / clip.w;
    vec2 reach = 1.0 + vec2(dot(abs(rows[0].xyz - pixel.x * rows[3].xyz), half_size),
                            dot(abs(rows[1].xyz - pixel.y * rows[3].xyz), half_size)) / nearest_w;
    vec2 last_square = vec2(occluder_grid() - 1);
    ivec2 first = ivec2(clamp((pixel - reach - view.tile_origin) / OCCLUDER_PX, vec2(0.0),
                              last_square));
    ivec2 last = ivec2(clamp((pixel + reach - view.tile_origin) / OCCLUDER_PX, vec2(0.0),
                             last_square));
    bool hidden = (last.x - first.x + 1) * (last.y - first.y + 1) <= MOST_OCCLUDERS_TESTED;
    for (int y = first.y; y <= last.y && hidden; y++) {
        for (int x = first.x; x <= last.x && hidden; x++) {
            hidden = occluders.at[y * occluder_grid().x + x] > clip.z / nearest_w;
        }
    }
    return hidden;
}

#endif
