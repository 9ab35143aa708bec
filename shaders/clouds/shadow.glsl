// Shadows of the clouds, from a map of the sunlight that leaves the layer's base.
#ifndef CLOUDS_SHADOW
#define CLOUDS_SHADOW

#include "clouds/layer.glsl"

// The way to the sun for each metre of height. A lower sun would pass under the curved layer.
vec3 sunward_per_height(vec3 sun) {
    return sun / max(sun.z, 0.05);
}

float cloud_sun_visibility(vec2 offset, float altitude, vec3 sun) {
    if (clouds.present == 0u) {
        return 1.0;
    }
    vec2 at_base = offset + sunward_per_height(sun).xy * (clouds.base - altitude);
    vec2 uv = (at_base - clouds.shadow_corner) / clouds.shadow_side_m;
    float off_map = ramp(0.36, 0.48, length(uv - 0.5));
    float sunlight = mix(sample_clamped(clouds.shadow, uv).x, clouds.mean_sunlight, off_map);
    return mix(sunlight, 1.0, smooth_ramp(0.0, 0.7 * clouds.thickness, altitude - clouds.base));
}

#endif
