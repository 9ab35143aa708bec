// One blade, leaf or stem, as it stands in a frame, and the 32 bytes that hold it.
#ifndef GRASS_BLADE
#define GRASS_BLADE

#include "grass/stand.glsl"
#include "lib/math.glsl"

// A quadratic Bezier curve.
struct Curve {
    vec3 root;
    vec3 control;  // from the root
    vec3 tip;      // likewise
};

vec3 point_along(Curve curve, float t) {
    return curve.root + t * (2.0 * (1.0 - t) * curve.control + t * curve.tip);
}

vec3 velocity_along(Curve curve, float t) {
    return 2.0 * mix(curve.control, curve.tip - curve.control, t);
}

struct Blade {
    Curve curve;
    float widening;  // times the stand's widths; 0 if the blade does not grow
    float facing;    // in turns
    float twist;     // from root to tip, from -1 to 1
    float buried;    // the share of its curve that the camera cannot see; see grass/burial.glsl
    bool dry;
    float hue;       // from -1 to 1
    float brightness;
    float open_sky;    // past the land
    float sun_height;  // the sine of the sun's angle above the ground here
};

// Its scale on the screen, which sets its detail in every view.
float blade_px_per_m(Blade blade, float focal_px) {
    return focal_px / max(length(blade.curve.root + 0.75 * blade.curve.tip), 0.1);
}

// What the frame holds for each selected cell.
struct Planted {
    vec3 centre;  // of a box around all its blades
    uint count;
    vec3 half_size;
};
BUFFER(PlantedCells, Planted);

const float WIDEST = 1024.0;  // widening
const float BURIED_STEPS = 15.0;

PackedBlade pack_blade(Blade blade, float reach_m) {
    mat3x2 legs = transpose(mat2x3(blade.curve.control, blade.curve.tip)) / reach_m;
    uint widening = uint(4095.0 * sqrt(sqrt(min(blade.widening / WIDEST, 1.0))) + 0.5);
    uint form = widening | uint(blade.buried * BURIED_STEPS) << 12
              | uint(fract(blade.facing) * 511.99) << 16
              | uint(blade.twist * 31.0 + 31.5) << 25 | uint(blade.dry) << 31;
    vec4 look = vec4(0.5 + 0.5 * blade.hue, 0.5 * blade.brightness, blade.open_sky,
                     sqrt(saturate(blade.sun_height)));
    uvec3 curve = uvec3(packSnorm2x16(legs[0]), packSnorm2x16(legs[1]), packSnorm2x16(legs[2]));
    return PackedBlade(blade.curve.root, form, curve, packUnorm4x8(look));
}

Blade unpack_blade(PackedBlade stored, float reach_m) {
    mat2x3 legs = reach_m * transpose(mat3x2(unpackSnorm2x16(stored.curve.x),
                                             unpackSnorm2x16(stored.curve.y),
                                             unpackSnorm2x16(stored.curve.z)));
    vec4 look = unpackUnorm4x8(stored.look);
    return Blade(Curve(stored.root, legs[0], legs[1]),
                 WIDEST * square(square(float(stored.form & 4095u) / 4095.0)),
                 float(stored.form >> 16 & 511u) / 512.0,
                 float(stored.form >> 25 & 63u) / 31.0 - 1.0,
                 float(stored.form >> 12 & 15u) / BURIED_STEPS, stored.form >> 31 != 0u,
                 2.0 * look.x - 1.0, 2.0 * look.y, look.z, square(look.w));
}

#endif
