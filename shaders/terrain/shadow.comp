#version 460
// Reads the ground; marches toward the sun and writes one of terrain/shadow.glsl's maps.
#include "lib/kernel.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Image2D maps;
    int map;
    float texel_m;
    vec2 toward_sun;
    float sun_slope;
    float planet_radius;
    float step_growth;
};

const float LONGEST_SHADOW_M = 60000.0;
const float SLOPE_MARGIN = 0.03;  // horizons this far under the sun no longer matter

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    int side = texture_size(maps).x;
    if (any(greaterThanEqual(texel, ivec2(side)))) {
        return;
    }
    vec2 offset = (texel + 0.5) * texel_m;
    float height = rough_ground_height(offset);
    float first_step = max(texel_m, 1.0 / ground.map.texels_per_m.x);
    float horizon = sun_slope - 4.0 * SLOPE_MARGIN;
    float ceiling = -FAR_AWAY;
    float caster_distance = first_step;
    for (float run = first_step; run < LONGEST_SHADOW_M; run += max(first_step, run * step_growth)) {
        float drop = run * run / (2.0 * planet_radius);
        float rise = rough_ground_height(offset + toward_sun * run) - drop - height;
        horizon = max(horizon, rise / run);
        if (rise - run * sun_slope > ceiling) {
            ceiling = rise - run * sun_slope;
            caster_distance = run;
        }
        if (height + drop + run * (sun_slope - SLOPE_MARGIN) > ground.highest) {
            break;
        }
    }
    store(maps, texel + ivec2(0, map * side), vec4(horizon, ceiling, caster_distance, height));
}
