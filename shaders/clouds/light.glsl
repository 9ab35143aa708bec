// The light that a point of cloud scatters toward the camera.
#ifndef CLOUDS_LIGHT
#define CLOUDS_LIGHT

#include "clouds/layer.glsl"
#include "lib/phase.glsl"
#include "sky/daylight.glsl"

const int SUN_STEPS = 6;
const int DETAILED_SUN_STEPS = 3;
const float FIRST_SUN_STEP_M = 18.0;
const float SUN_STEP_GROWTH = 2.4;

// What is the same all along a ray.
struct CloudLight {
    vec3 sunlight;
    vec3 from_above;
    vec3 from_below;
    vec3 phases;  // for light scattered once, a few times, and many times
};

CloudLight cloud_light(vec3 direction, vec3 position) {
    float cosine = dot(direction, sky.sun);
    vec3 phases = vec3(mix(henyey_greenstein(cosine, 0.8), henyey_greenstein(cosine, -0.2), 0.3),
                       henyey_greenstein(cosine, 0.5), henyey_greenstein(cosine, 0.1));
    return CloudLight(sunlight_at(position, clouds.base + 0.4 * clouds.thickness),
                      sky.daylight.at[0].clear_sky / PI, sky.daylight.at[0].ground / PI, phases);
}

float optical_depth_to_sun(vec3 position, float jitter) {
    float depth = 0.0;
    float start = 0.0;
    float step_m = FIRST_SUN_STEP_M;
    [[unroll]] for (int i = 0; i < SUN_STEPS; i++) {
        CloudPoint point = cloud_outline(position + sky.sun * (start + step_m * jitter));
        add_lobes(point);
        if (i < DETAILED_SUN_STEPS) {
            add_puffs(point, 1.0);
        }
        depth += cloud_extinction_per_m(point, 0.4 * step_m) * step_m;
        start += step_m;
        step_m *= SUN_STEP_GROWTH;
    }
    return depth;
}

// Single scattering, an octave of blurred scattering (Wrenninge 2013), and diffusion, which
// falls off as 1 / depth and is what keeps the shaded side of a cloud bright.
// `buried` is 0 on a ragged fringe or a bulge, and 1 in a crease or the body of the cloud.
vec3 cloud_radiance(CloudLight light, float sun_depth, float level, float buried) {
    float diffused = mix(1.5, 2.9, buried) / (1.0 + sun_depth * (0.13 + 0.0025 * sun_depth));
    vec3 orders = vec3(exp(-sun_depth), 0.7 * exp(-0.3 * sun_depth), diffused);
    float open_sky = mix(0.3, 0.8, sqrt(saturate(level)));
    return light.sunlight * dot(orders, light.phases)
         + mix(1.1, 0.75, buried) * (open_sky * light.from_above + 0.45 * light.from_below);
}

#endif
