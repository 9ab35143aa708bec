// World-anchored patterns from camera-relative positions, exact at any distance from the origin.
#ifndef LIB_ANCHOR
#define LIB_ANCHOR

// Where the camera stands in a pattern. Whole metres are biased to be positive.
struct Anchor {
    uvec2 metres;
    vec2 fraction;
};

// Texture coordinates at `offset` from the camera, for a pattern that repeats every `period_m`.
vec2 tiled_uv(Anchor anchor, vec2 offset, uint period_m) {
    return (vec2(anchor.metres % period_m) + anchor.fraction + offset) / float(period_m);
}

// Turns a tile by 27 degrees and shrinks it by SKEW_SCALE. Whole factors keep it periodic.
const float SKEW_SCALE = 2.236068;
vec2 skewed(vec2 uv) {
    return vec2(2.0 * uv.x + uv.y, 2.0 * uv.y - uv.x);
}

#endif
