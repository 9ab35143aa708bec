#version 460
// Reads the ground; marches toward the sun and writes one of terrain/shadow.glsl's maps.
#include "lib/kernel.glsl"
#include "terrain/ground.glsl"
#include "terrain/shadow.glsl"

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
const int REFINEMENTS = 4;

float penumbra = PENUMBRA_SLOPE * (1.0 + square(sun_slope));

struct Skyline {
    float horizon;
    float top;         // of the highest penumbra
    float caster_run;  // to what casts it
};

float drop_at(float run) {
    return run * run / (2.0 * planet_radius);
}

void look(inout Skyline skyline, vec2 offset, float height, float run) {
    float rise = rough_ground_height(offset + toward_sun * run) - drop_at(run) - height;
    skyline.horizon = max(skyline.horizon, rise / run);
    float top = rise - run * (sun_slope - penumbra);
    skyline.caster_run = top > skyline.top ? run : skyline.caster_run;
    skyline.top = max(skyline.top, top);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    int side = texture_size(maps).x;
    if (any(greaterThanEqual(texel, ivec2(side)))) {
        return;
    }
    vec2 offset = (texel + 0.5) * texel_m;
    float height = rough_ground_height(offset);
    Skyline skyline = Skyline(-FAR_AWAY, -FAR_AWAY, first_run_m);
    float run = first_run_m;
    do {
        look(skyline, offset, height, run);
        // Behind a steep horizon, a far peak may still cast the highest shadow in the air.
        float cleared = min(run * skyline.horizon, skyline.top + run * (sun_slope - penumbra));
        float relevant = max(run * (sun_slope - SLOPE_MARGIN), cleared);
        if (height + drop_at(run) + relevant > ground.highest) {
            break;
        }
        run += max(0.3 * first_run_m, run * step_growth);
    } while (run < LONGEST_SHADOW_M);

    // The steps straddle a far crest, which would ripple the shadow's ceiling: close in on it.
    float reach = skyline.caster_run * step_growth;
    for (int i = 0; i < REFINEMENTS; i++) {
        reach *= 0.5;
        run = skyline.caster_run;
        look(skyline, offset, height, max(run - reach, first_run_m));
        look(skyline, offset, height, run + reach);
    }
    run = skyline.caster_run;
    float ceiling = skyline.top - run * penumbra;
    store(maps, texel + ivec2(0, map * side), vec4(skyline.horizon, ceiling, 1.0 / run, height));
}
