#version 460
// Reads the ground; marches toward the sun and writes one of terrain/shadow.glsl's maps.
#include "lib/kernel.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Image2D maps;
    int map;
    float texel_m;
    float first_run_m;  // what stands nearer is left to contact_sun_visibility()
    vec2 toward_sun;
    float sun_slope;
    float planet_radius;
    float step_growth;
};

const float LONGEST_SHADOW_M = 80000.0;
const float SLOPE_MARGIN = 0.03;  // horizons this far under the sun no longer matter

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    int side = texture_size(maps).x;
    if (any(greaterThanEqual(texel, ivec2(side)))) {
        return;
    }
    vec2 offset = (texel + 0.5) * texel_m;
    float height = rough_ground_height(offset);
    float horizon = -FAR_AWAY;
    float ceiling = -FAR_AWAY;
    float caster_run = first_run_m;
    float run = first_run_m;
    do {
        float drop = run * run / (2.0 * planet_radius);
        float rise = rough_ground_height(offset + toward_sun * run) - drop - height;
        ceiling = max(ceiling, rise - run * sun_slope);
        if (rise / run > horizon) {
            horizon = rise / run;
            caster_run = run;
        }
        if (height + drop + run * max(sun_slope - SLOPE_MARGIN, horizon) > ground.highest) {
            break;
        }
        run += max(0.3 * first_run_m, run * step_growth);
    } while (run < LONGEST_SHADOW_M);
    store(maps, texel + ivec2(0, map * side), vec4(horizon, ceiling, 1.0 / caster_run, height));
}
