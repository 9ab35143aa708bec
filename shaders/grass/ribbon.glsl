// A ribbon along a curve: what every leaf, stalk, grain and petal is drawn as.
#ifndef GRASS_RIBBON
#define GRASS_RIBBON

#include "grass/blade.glsl"

const uint LEAF = 0, STALK = 1, CHAFF = 2, GRAIN = 3, PETAL = 4, DISC = 5;

struct Ribbon {
    Curve curve;
    float width_m;
    uint shape;
    uint part;
    vec3 level;   // roughly across it; zero for a round part, which faces whoever looks
    float twist;  // from root to tip, in radians
};

const uint MAX_SEGMENTS = 24;
const float KEEL = 0.45;  // how deep a leaf is folded along its midrib, over its half width

// The width at `t`, over the greatest. Four are those of Jahrmann and Wimmer 2017.
float outline(uint shape, float t) {
    switch (shape) {
    case QUAD: return 1.0;
    case TRIANGLE: return 1.0 - t;
    case QUADRATIC: return 1.0 - t * t;
    case TRIANGLE_TIP: return min(3.0 * (1.0 - t), 1.0);
    case SPINDLE: return 2.6 * sqrt(t) * (1.0 - t);
    default: return (0.55 + 1.45 * t) * (1.0 - t * t);
    }
}

// Few segments cut the outline's corners. This is the widening that restores its area.
float outline_compensation(uint shape, uint segments) {
    float coarse = 1.0 / float(segments * segments);
    switch (shape) {
    case QUADRATIC: return 1.0 / (1.0 - 0.25 * coarse);
    case TRIANGLE_TIP: return segments < 3u ? 1.0 / (1.0 - 0.4 * coarse) : 1.0;
    case SPINDLE: return 1.0 / (1.0 - 1.35 * coarse);
    case LANCE: return 1.0 / (1.0 - 0.623 * coarse);
    default: return 1.0;
    }
}

// Enough that the ribbon strays from its curve and outline by no more than the tolerance.
uint segment_count(Ribbon ribbon, float px_per_m) {
    float bend_m = length(ribbon.curve.tip - 2.0 * ribbon.curve.control) + 3.0 * ribbon.width_m;
    float count = ceil(sqrt(bend_m * px_per_m / (4.0 * grass.tolerance_px)));
    return clamp(uint(count), ribbon.shape == SPINDLE ? 2u : 1u, MAX_SEGMENTS);
}

// The fold is geometry only where it can be seen, and deepens from nothing.
float keel_depth(Ribbon ribbon, float px_per_m) {
    return ribbon.part == LEAF ? KEEL * ramp(6.0, 12.0, ribbon.width_m * px_per_m) : 0.0;
}

// Unit vectors across the ribbon and out of its face.
mat2x3 frame_along(Ribbon ribbon, float t, vec3 to_viewer) {
    vec3 tangent = normalize(velocity_along(ribbon.curve, t));
    vec3 level = ribbon.level == vec3(0.0) ? cross(tangent, to_viewer) + 1e-9 : ribbon.level;
    vec3 face = normalize(cross(tangent, level) + 1e-9);
    vec3 side = cross(face, tangent);
    // A rational form of the turn: close to the angle, and cheaper than a sine.
    float half_turn = 0.6 * ribbon.twist * t;
    vec2 turn = vec2(1.0 - square(half_turn), 2.0 * half_turn) / (1.0 + square(half_turn));
    return mat2x3(turn.x * side + turn.y * face, turn.x * face - turn.y * side);
}

// How a ribbon is cut into quads for one viewer.
struct Mesh {
    uint segments;
    float half_width_m;
    float keel;
    vec3 to_viewer;
};

Mesh mesh_of(Ribbon ribbon, float px_per_m, vec3 to_viewer) {
    uint segments = segment_count(ribbon, px_per_m);
    return Mesh(segments, 0.5 * ribbon.width_m * outline_compensation(ribbon.shape, segments),
                keel_depth(ribbon, px_per_m), to_viewer);
}

// A flat ribbon is one strip of quads; a folded one has a strip on each side of its midrib.
uint strip_count(Mesh mesh) {
    return mesh.keel > 0.0 ? 2u : 1u;
}

// The left and right ends of a strip's joint.
mat2x3 joint_ends(Ribbon ribbon, Mesh mesh, uint strip, uint joint) {
    float t = float(joint) / float(mesh.segments);
    vec3 middle = point_along(ribbon.curve, t);
    mat2x3 frame = mesh.half_width_m * outline(ribbon.shape, t)
                 * frame_along(ribbon, t, mesh.to_viewer);
    vec3 edge = middle + (strip == 0u ? -frame[0] : frame[0]);
    return mat2x3(edge, middle + (mesh.keel > 0.0 ? -mesh.keel * frame[1] : frame[0]));
}

#endif
