// The height and slope of the ground anywhere: the map, and beyond it endless land to match.
#ifndef TERRAIN_GROUND
#define TERRAIN_GROUND

#include "lib/math.glsl"

// A grid of heights. Columns run east and rows north. Outside it repeats or is mirrored.
struct Field {
    Texture2D heights;
    Texture2D slopes;
    ivec2 size;
    uint periodic;
    vec2 texels_per_m;
    ivec2 camera_texel;
    vec2 camera_fraction;
};

UNIFORMS(Ground) {
    Field map;
    Field surround;
    float highest;
} ground;

// The map gives way to the surround over this share of its size, outside its edges.
const float BLEND_WIDTH = 0.3;

vec2 field_coordinates(Field field, vec2 offset) {
    return vec2(field.camera_texel) + field.camera_fraction + offset * field.texels_per_m;
}

float surround_weight(vec2 offset) {
    vec2 along = field_coordinates(ground.map, offset) / vec2(ground.map.size - 1);
    return smoothstep(0.0, BLEND_WIDTH, length(max(abs(along - 0.5) - 0.5, 0.0)));
}

// The texels that stand for four neighbours along one axis. Periodic sizes are powers of two.
ivec4 wrap_texels(Field field, int first, int size) {
    ivec4 texels = first + ivec4(0, 1, 2, 3);
    ivec4 mirrored = max(size - 1 - abs(size - 1 - abs(texels)), 0);
    return field.periodic != 0u ? texels & (size - 1) : mirrored;
}

vec4 catmull_rom_weights(float t) {
    return vec4(t * (t * (1.0 - 0.5 * t) - 0.5), t * t * (1.5 * t - 2.5) + 1.0,
                t * (t * (2.0 - 1.5 * t) + 0.5), t * t * (0.5 * t - 0.5));
}

float field_height(Field field, vec2 offset) {
    vec2 from_camera = field.camera_fraction + offset * field.texels_per_m;
    ivec2 first = field.camera_texel + ivec2(floor(from_camera)) - 1;
    ivec4 columns = wrap_texels(field, first.x, field.size.x);
    ivec4 rows = wrap_texels(field, first.y, field.size.y);
    mat4 heights;
    [[unroll]] for (int i = 0; i < 16; i++) {
        heights[i / 4][i % 4] = fetch(field.heights, ivec2(columns[i % 4], rows[i / 4]), 0).x;
    }
    // Differences from one sample keep their precision on high ground.
    float base = heights[1][1];
    vec4 along_x = (heights - base) * catmull_rom_weights(fract(from_camera.y));
    return base + dot(along_x, catmull_rom_weights(fract(from_camera.x)));
}

// Filtered coordinates in a field, and the sign that mirroring gives to slopes there.
vec2 field_uv(Field field, vec2 offset, out vec2 handedness) {
    vec2 at = field_coordinates(field, offset);
    vec2 last = vec2(field.size - 1);
    bool periodic = field.periodic != 0u;
    handedness = periodic ? vec2(1.0) : 1.0 - 2.0 * step(0.5001, abs(at / last - 0.5));
    return ((periodic ? at : max(last - abs(last - abs(at)), 0.0)) + 0.5) / vec2(field.size);
}

float rough_field_height(Field field, vec2 offset) {
    vec2 handedness;
    return sample_tiled(field.heights, field_uv(field, offset, handedness)).x;
}

vec2 field_slope(Field field, vec2 offset, float footprint_m) {
    vec2 handedness;
    vec2 uv = field_uv(field, offset, handedness);
    float lod = log2(max(footprint_m * field.texels_per_m.x, 1.0));
    return sample_tiled(field.slopes, uv, lod).xy * handedness;
}

// Smooth through every sample of the map.
float ground_height(vec2 offset) {
    float weight = surround_weight(offset);
    float map = weight < 1.0 ? field_height(ground.map, offset) : 0.0;
    return weight > 0.0 ? mix(map, field_height(ground.surround, offset), weight) : map;
}

// Bilinear, for rays and bounds.
float rough_ground_height(vec2 offset) {
    float weight = surround_weight(offset);
    float map = weight < 1.0 ? rough_field_height(ground.map, offset) : 0.0;
    return weight > 0.0 ? mix(map, rough_field_height(ground.surround, offset), weight) : map;
}

// Rise over run to the east and the north, averaged over `footprint_m`.
vec2 ground_slope(vec2 offset, float footprint_m) {
    float weight = surround_weight(offset);
    vec2 slope = weight < 1.0 ? field_slope(ground.map, offset, footprint_m) : vec2(0.0);
    if (weight <= 0.0) {
        return slope;
    }
    slope = mix(slope, field_slope(ground.surround, offset, footprint_m), weight);
    if (weight < 1.0) {
        // The blend itself climbs from one field to the other.
        vec2 nudge = 1.0 / ground.map.texels_per_m;
        vec2 weights = vec2(surround_weight(offset + vec2(nudge.x, 0.0)),
                            surround_weight(offset + vec2(0.0, nudge.y)));
        float gap = rough_field_height(ground.surround, offset)
                  - rough_field_height(ground.map, offset);
        slope += gap * (weights - weight) / nudge;
    }
    return slope;
}

vec3 slope_normal(vec2 slope) {
    return normalize(vec3(-slope, 1.0));
}

#endif
