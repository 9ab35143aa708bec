// One blade: a ribbon along a quadratic Bezier curve, and the 32 bytes that hold it for a frame.
#ifndef GRASS_BLADE
#define GRASS_BLADE

#include "grass/sward.glsl"

const uint LEAF = 0;
const uint STEM = 1;  // a thin stalk under a seed head

struct Blade {
    vec3 root;
    vec3 control;  // from the root
    vec3 tip;      // likewise
    float width_m;
    float facing;  // in turns
    float twist;   // from root to tip, from -1 to 1
    uint shape;
    float tint;    // up to a half, the hue of a green blade; above, that of a dry one
    float brightness;
    float sward_height;
    float sun_height;  // the sine of the sun's angle above the ground here
};

struct PackedBlade {
    vec3 root;
    uint form;
    uvec3 curve;
    uint look;
};
BUFFER_ALIGNED(PackedBlades, PackedBlade, 16);

// What the frame holds for each selected cell.
struct Planted {
    vec3 centre;
    float radius;
    uint count;
};
BUFFER(PlantedCells, Planted);

const float TALLEST_SWARD = 1.5;
const float MAX_TWIST = 1.9;  // radians

PackedBlade pack_blade(Blade blade) {
    vec3 control = blade.control / grass.reach_m;
    vec3 tip = blade.tip / grass.reach_m;
    uint form = packHalf2x16(vec2(blade.width_m, 0.0)) | uint(fract(blade.facing) * 511.99) << 16
              | uint(blade.twist * 31.0 + 31.5) << 25 | blade.shape << 31;
    uvec3 curve = uvec3(packSnorm2x16(vec2(control.x, tip.x)), packSnorm2x16(vec2(control.y, tip.y)),
                        packSnorm2x16(vec2(control.z, tip.z)));
    vec4 look = vec4(blade.tint, 0.5 * blade.brightness, blade.sward_height / TALLEST_SWARD,
                     sqrt(saturate(blade.sun_height)));
    return PackedBlade(blade.root, form, curve, packUnorm4x8(look));
}

Blade unpack_blade(PackedBlade stored) {
    mat2x3 curve = grass.reach_m * transpose(mat3x2(unpackSnorm2x16(stored.curve.x),
                                                    unpackSnorm2x16(stored.curve.y),
                                                    unpackSnorm2x16(stored.curve.z)));
    vec4 look = unpackUnorm4x8(stored.look);
    return Blade(stored.root, curve[0], curve[1], unpackHalf2x16(stored.form).x,
                 float(stored.form >> 16 & 511u) / 512.0,
                 float(stored.form >> 25 & 63u) / 31.0 - 1.0, stored.form >> 31, look.x,
                 2.0 * look.y, look.z * TALLEST_SWARD, square(look.w));
}

// From the root.
vec3 point_along(Blade blade, float t) {
    return t * (2.0 * (1.0 - t) * blade.control + t * blade.tip);
}

vec3 velocity_along(Blade blade, float t) {
    return 2.0 * mix(blade.control, blade.tip - blade.control, t);
}

// The unit vector across the blade.
vec3 side_along(Blade blade, float t) {
    vec3 tangent = normalize(velocity_along(blade, t));
    vec3 level = vec3(unit_vector(TAU * (blade.facing + 0.25)), 0.0);
    vec3 side = normalize(level - 0.999 * dot(level, tangent) * tangent);
    vec2 turn = unit_vector(MAX_TWIST * blade.twist * t);
    return turn.x * side + turn.y * cross(tangent, side);
}

const float HEAD_START = 0.86;  // along a stem
const float STALK_WIDTH = 0.26;
const float HEAD_WIDTH = 1.5;
const uint MAX_SEGMENTS = 16;

// Enough that the ribbon strays from the curve by no more than the tolerance.
uint segment_count(Blade blade) {
    float px_per_m = eye.focal_px / max(length(blade.root + 0.5 * blade.tip), 0.05);
    float bend_m = length(blade.tip - 2.0 * blade.control) + 4.0 * blade.width_m;
    float count = sqrt(bend_m * px_per_m / (4.0 * grass.tolerance_px));
    uint segments = clamp(uint(ceil(count)), 1u, MAX_SEGMENTS);
    return blade.shape == STEM ? max((segments + 1u) & ~1u, 4u) : segments;
}

// The curve's parameter and the blade's width at the end of a segment.
vec2 cross_section(Blade blade, uint joint, uint segments) {
    float along = float(joint) / float(segments);
    if (blade.shape == LEAF) {
        // Few segments cut the outline's corners; widening restores the area of 3/4.
        float area = 0.75 - 0.25 / float(segments * segments);
        return vec2(along, blade.width_m * (1.0 - along * along * along) * 0.75 / area);
    }
    float head = 2.0 * along - 1.0;
    if (head <= 0.0) {
        return vec2(HEAD_START * 2.0 * along, blade.width_m * STALK_WIDTH);
    }
    float spindle = 2.6 * sqrt(head) * (1.0 - head) * (joint % 2u == 0u ? 0.8 : 1.1);
    return vec2(mix(HEAD_START, 1.0, head), blade.width_m * HEAD_WIDTH * spindle);
}

#endif
