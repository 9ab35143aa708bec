// What the materials know of a point on the ground, and what they make of it.
#ifndef TERRAIN_PLACE
#define TERRAIN_PLACE

#include "lib/noise.glsl"
#include "terrain/ground.glsl"
#include "terrain/materials/planes.glsl"

struct Place {
    vec3 position;
    vec3 to_eye;
    float altitude;     // of the ground itself, whatever mesh stands for it
    float pixel_m;      // across the view
    float footprint_m;  // on the ground
    vec2 fall;          // the slope of the map alone
    vec2 slope;         // with its relief
    vec2 rugged;
    float flow;         // see terrain/traits.comp for these four
    float hollow;
    float debris;
    float open_sky;
    vec4 drape;
    vec3 planes;  // see plane_weights()
    vec4 broad;   // noise with features from 2 km to 100 m
    vec4 medium;  // 200 m to 10 m
    vec4 fine;    // 20 m to 1 m
    vec4 grain;   // 2 m to 10 cm
    vec4 grit;    // a tile of swells, 3 cm to 2 mm
    float rills;  // streaks down the line of fall
};

// A surface, ready to be lit.
struct Coat {
    vec3 albedo;
    vec3 normal;
    float openness;  // 1, less what its own crevices hide of the sky
};

Coat mix_coats(Coat under, Coat over, float share) {
    return Coat(mix(under.albedo, over.albedo, share), mix(under.normal, over.normal, share),
                mix(under.openness, over.openness, share));
}

// Blends the two sets of streaks that run nearest to the line of fall.
float rills_at(vec2 offset, vec2 fall, uint period_m, float footprint_m) {
    vec2 doubled = vec2(square(fall.x) - square(fall.y), 2.0 * fall.x * fall.y);
    vec4 weights = max(vec4(doubled, -doubled), 0.0) / (dot(fall, fall) + 0.02);
    return dot(weights, tile_at(ground.materials.rills, offset, period_m, footprint_m));
}

// A coarse map has lost its gullies. These are ridged streaks that turn the normal and gather
// what gathers in hollows.
void carve_gullies(inout Place place) {
    const uint PERIOD_M = 7001u;
    const float DEPTH_M = 26.0;  // on a slope of 1
    float step_m = max(place.footprint_m, float(PERIOD_M) / TILE_TEXELS);
    vec2 across = vec2(-place.fall.y, place.fall.x);
    vec2 step = 0.5 * step_m * across / (length(across) + 0.01);
    vec2 offset = place.position.xy + 7.0 * place.medium.xy;
    float blur_m = max(step_m, 30.0);
    vec2 sides = vec2(rills_at(offset + step, place.fall, PERIOD_M, blur_m),
                      rills_at(offset - step, place.fall, PERIOD_M, blur_m));
    vec2 heights = sqrt(sides * sides + 0.05);
    float gain = ground.relief.gains[0];
    place.slope += gain * DEPTH_M * across * (heights.x - heights.y) / step_m;
    place.hollow += gain * 0.2 * length(across) * (0.6 - 0.5 * (heights.x + heights.y))
                  * ramp(60.0, 15.0, place.footprint_m);
}

// A tile under half a metre wide, and nothing from afar. `drift` is noise that hides its repeats.
vec4 small_tile_at(Texture2D tile, Plane plane, vec2 drift, float footprint_m) {
    vec2 uv = skewed(tiled_uv(plane.anchor, plane.offset + 0.12 * drift, 1u));
    float footprint = footprint_m * SKEW_SCALE;
    return footprint < 0.05 ? sample_tiled(tile, uv, tile_lod(1u, footprint)) : vec4(0.0);
}

void add_small_noise(inout Place place) {
    place.planes = plane_weights(slope_normal(place.fall));
    place.fine = place.grain = place.grit = vec4(0.0);
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        float weight = place.planes[axis];
        if (weight > 0.0) {
            Plane plane = plane_across(axis, place.position);
            vec4 fine = skewed_noise_at(plane.anchor, plane.offset, 173u, place.footprint_m);
            place.fine += weight * fine;
            place.grain += weight * noise_at(plane.anchor, plane.offset, 7u, place.footprint_m);
            place.grit += weight * small_tile_at(ground.relief.swells, plane, fine.xy,
                                                 place.footprint_m);
        }
    }
}

Place place_at(vec3 position) {
    Place place;
    vec2 offset = position.xy;
    place.position = position;
    place.to_eye = -normalize(position);
    place.pixel_m = length(position) / eye.focal_px;
    Lie lie = lie_at(offset, place.pixel_m, true);
    // Between the footprint's length and its width: neither blurred much nor aliased much.
    float facing = abs(dot(slope_normal(lie.slope), place.to_eye));
    float footprint_m = 0.85 * place.pixel_m * pow(max(facing, 0.02), -0.42);
    place.footprint_m = footprint_m;
    place.rugged = ruggedness(lie);
    vec3 relief = relief_at(offset, place.rugged, footprint_m);
    place.altitude = lie.height + relief.x;
    place.fall = lie.slope;
    place.slope = lie.slope + relief.yz;
    place.flow = lie.traits.x;
    place.hollow = lie.traits.y;
    place.debris = lie.traits.z;
    place.open_sky = lie.traits.w;
    place.drape = lie.drape;
    place.broad = skewed_noise_at(eye.anchor, offset, 17989u, footprint_m);
    place.medium = noise_at(eye.anchor, offset, 811u, footprint_m);
    add_small_noise(place);
    place.rills = rills_at(offset, lie.slope, 1531u, footprint_m)
                + 0.7 * rills_at(offset, lie.slope, 269u, footprint_m);
    if (ground.relief.gains[0] > 0.0) {
        carve_gullies(place);
    }
    return place;
}

// A step from 0 to 1 where `excess` passes zero. Noise ragged enough to draw an edge is averaged
// away with distance, so the step widens from `sharpest` to `softest` to stand for it.
float ragged_step(float excess, Place place, float sharpest, float softest) {
    float width = mix(sharpest, softest, saturate(0.125 * log2(place.footprint_m) + 0.25));
    // From close by, the edge frays into single grains.
    float frayed = 1.0 - 0.75 * ramp(0.03, 0.005, place.footprint_m);
    return smoothstep(-width * frayed, width * frayed, excess + 0.6 * sharpest * place.grit.w);
}

#endif
