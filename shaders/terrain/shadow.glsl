// Shadows of the land, from nested maps around the camera that are stacked in one texture.
// A texel holds the slope of the horizon toward the sun, the height of the shadow's ceiling
// above that texel, the distance to what casts it, and the height of the ground.
#ifndef TERRAIN_SHADOW
#define TERRAIN_SHADOW

#include "lib/math.glsl"

const int LAND_SHADOW_MAPS = 4;

UNIFORMS(LandShadow) {
    Texture2D maps;
    vec2 corners[LAND_SHADOW_MAPS];  // from the camera
    float sides_m[LAND_SHADOW_MAPS];
    float sun_slope;
} land_shadow;

// The sun's radius, and as much again for its aureole and for what grows on the ridge.
const float PENUMBRA_SLOPE = 0.009;

// The maps follow the camera in steps of an eighth; this far from it they are always valid.
const float LAND_SHADOW_REACH = 0.43;

vec4 land_shadow_texel(vec2 offset, int map) {
    vec2 uv = clamp((offset - land_shadow.corners[map]) / land_shadow.sides_m[map], 0.005, 0.995);
    return sample_clamped(land_shadow.maps, vec2(uv.x, (uv.y + map) / LAND_SHADOW_MAPS));
}

vec4 land_shadow_at(vec2 offset) {
    float side_needed = max(abs(offset.x), abs(offset.y)) / LAND_SHADOW_REACH;
    int map = 0;
    for (int i = 0; i < LAND_SHADOW_MAPS - 1; i++) {
        map += int(side_needed > land_shadow.sides_m[i]);
    }
    vec4 texel = land_shadow_texel(offset, map);
    float handover = ramp(0.75, 1.0, side_needed / land_shadow.sides_m[map]);
    if (handover > 0.0 && map < LAND_SHADOW_MAPS - 1) {
        texel = mix(texel, land_shadow_texel(offset, map + 1), handover);
    }
    return texel;
}

// The share of the sun that the land leaves visible. Points on the ground go by the horizon
// alone, which compares no heights and so cannot shadow itself.
float land_sun_visibility(vec2 offset, float altitude, bool on_ground) {
    vec4 texel = land_shadow_at(offset);
    float clearance = land_shadow.sun_slope - texel.x;
    if (!on_ground) {
        clearance = max(clearance, (max(altitude - texel.w, 0.0) - texel.y) / texel.z);
    }
    float penumbra = PENUMBRA_SLOPE * (1.0 + square(land_shadow.sun_slope));
    return smoothstep(-penumbra, penumbra, clearance);
}

#endif
