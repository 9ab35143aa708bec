// Layers with no height of their own: the fibres of cirrus, and the flat style's 2D noise.
#ifndef CLOUDS_SHEET
#define CLOUDS_SHEET

#include "clouds/field.glsl"

const uint NO_SHEET = 0u;
const uint CIRRUS_SHEET = 1u;
const uint FLAT_SHEET = 2u;
layout(constant_id = 1) const uint SHEET = NO_SHEET;

// A slice of one octave, stretched along the wind as the weather is. It fades before it aliases.
vec4 sheet_noise(vec2 offset, int index, vec2 bend, float blur_m) {
    Octave octave = layer.octaves[index];
    vec2 stretched = layer.weather_from_world * offset / layer.weather_tiles_per_m;
    float amount = ramp(1.0 / OCTAVE_FADE.y, 0.5 / OCTAVE_FADE.x, blur_m * octave.tiles_per_m);
    return amount * billows_at(octave.phase + vec3((stretched + bend) * octave.tiles_per_m, 0.0));
}

// Ice falls from small heads, and the wind draws it out into curved fibres.
float cirrus_density(vec2 offset, vec4 weather, float excess, float blur_m) {
    float patch_m = 1.0 / layer.octaves[0].tiles_per_m;
    vec2 bend = patch_m * vec2(0.03 * weather.w, 0.5 * weather.z + 0.1 * weather.w);
    vec4 tufts = sheet_noise(offset, 0, bend, blur_m);
    bend += 0.07 * patch_m * tufts.yz;
    vec4 strands = sheet_noise(offset, 1, bend, blur_m);
    vec4 fibres = sheet_noise(offset, 2, bend + 0.004 * patch_m * strands.zy, blur_m);
    float veil = max(excess + 0.5 + 2.2 * tufts.y + 1.2 * strands.y, 0.0);
    return 0.5 * veil * veil / (1.0 + veil) * exp(2.2 * strands.z + 1.8 * fibres.y);
}

float flat_density(vec2 offset, float excess, float blur_m) {
    float inside_m = layer.depth_m * excess;
    [[unroll]] for (int i = 0; i < OCTAVES - 1; i++) {
        vec4 noise = sheet_noise(offset, i, vec2(0.0), blur_m);
        inside_m += layer.octaves[i].depth_m * (0.6 * noise.x + noise.y);
    }
    return pow(saturate((inside_m + 0.2 * layer.depth_m) / (2.5 * layer.depth_m + blur_m)), 3.0);
}

// The optical depth straight through the sheet.
float sheet_depth(vec2 offset, float blur_m) {
    vec4 weather = weather_at(offset);
    float excess = excess_of(weather);
    float density = SHEET == CIRRUS_SHEET ? cirrus_density(offset, weather, excess, blur_m)
                                          : flat_density(offset, excess, blur_m);
    return density * layer.extinction_per_m * layer.thickness;
}

#endif
