// The views that show the mesh: `wireframe` and `lod`.
#ifndef TERRAIN_INSPECT
#define TERRAIN_INSPECT

#include "lib/color.glsl"
#include "terrain/materials/place.glsl"
#include "terrain/numbers.glsl"

// How much of a pixel is on the lines where `cells`, a coordinate along `axis`, is whole.
float grid_line(Place place, float cells, vec2 axis, float width_px) {
    float cells_per_px = change_per_pixel(place, axis);
    float line = saturate(0.5 + 0.5 * width_px - abs(cells - round(cells)) / cells_per_px);
    return mix(line, 0.25 * width_px, ramp(0.25, 0.5, cells_per_px));
}

// Grey with dark edges, or a hue for each level with the borders of the patches.
vec3 inspection_albedo(Place place, uint number) {
    int scale = patch_scale(number);
    Spot spot = spot_at(place.position.xy);
    ivec2 texel = spot.texel & ((int(ground.inspection.patch_cells) << clamp(scale, 0, 24)) - 1);
    vec2 cells = (vec2(texel) + spot.rest) * exp2(-scale);
    vec2 per_m = ground.texels_per_m * exp2(-scale);
    if (ground.inspection.wireframe != 0u) {
        float lines = (1.0 - grid_line(place, cells.x, vec2(per_m.x, 0.0), 0.8))
                    * (1.0 - grid_line(place, cells.y, vec2(0.0, per_m.y), 0.8))
                    * (1.0 - grid_line(place, cells.x - cells.y, per_m * vec2(1.0, -1.0), 0.8));
        return vec3(0.01 + 0.4 * lines);
    }
    cells /= ground.inspection.patch_cells;
    per_m /= ground.inspection.patch_cells;
    float border = max(grid_line(place, cells.x, vec2(per_m.x, 0.0), 1.0),
                       grid_line(place, cells.y, vec2(0.0, per_m.y), 1.0));
    vec3 hue = color_wheel(scale / 7.0);
    return (0.02 + 0.45 * hue * hue) * (1.0 - 0.8 * border);
}

#endif
