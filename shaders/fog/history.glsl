// The samples of the last few frames, and their mean at a place. The window is fixed and nothing
// is fed back, so the mean is the same whether the samples were kept or taken again.
#ifndef FOG_HISTORY
#define FOG_HISTORY

#include "fog/froxels.glsl"

const uint MAX_EARLIER_FRAMES = 3;

struct FogSample {
    float extinction_per_m;
    float sun_visibility;  // past land and cloud
    float sun_depth;       // optical, of the fog itself
};

struct EarlierFrame {
    Texture3D samples;
    mat3 pixel_from_ray;
    vec3 camera;  // from the present one
};

UNIFORMS(FogHistory) {
    Texture3D samples;
    uint earlier_count;
    EarlierFrame earlier[MAX_EARLIER_FRAMES];
} fog_history;

const float DEEPEST = 1000.0;

// The depth is weighted by the visibility, since it is not measured in shadow.
vec4 pack_fog_sample(FogSample one) {
    return vec4(one.extinction_per_m * STORED_PER_M, one.sun_visibility,
                one.sun_visibility * min(one.sun_depth, DEEPEST), 0.0);
}

// What an earlier frame found at a place, and in the last component 1, or 0 out of its view.
vec4 reprojected(EarlierFrame frame, vec3 position) {
    position -= frame.camera;
    vec3 pixel = frame.pixel_from_ray * position;
    vec2 last = vec2(fog.grid.xy - 1);
    vec2 column = pixel.xy / max(pixel.z, 1e-6) / eye.size * last;
    vec2 outside = max(-column, column - last);
    float weight = pixel.z > 0.0 ? ramp(1.0, 0.0, max(outside.x, outside.y)) : 0.0;
    vec3 texel = vec3(clamp(column, vec2(0.0), last) + 0.5, slice_at(length(position)));
    return weight * vec4(sample_clamped(frame.samples, texel / fog.grid).xyz, 1.0);
}

FogSample blended_fog_sample(ivec3 froxel, vec3 middle) {
    vec4 sum = vec4(fetch(fog_history.samples, froxel, 0).xyz, 1.0);
    for (uint i = 0u; i < fog_history.earlier_count; i++) {
        sum += reprojected(fog_history.earlier[i], middle);
    }
    return FogSample(sum.x / (sum.w * STORED_PER_M), sum.y / sum.w, sum.z / max(sum.y, 1e-6));
}

#endif
