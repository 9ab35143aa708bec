#version 460
// Reads a stand's blades; culls them, tessellates each in a thread, and draws it into the view.
#include "lib/kernel.glsl"
#include "grass/heads.glsl"
#include "grass/thinning.glsl"
#include "lib/eye.glsl"

layout(local_size_x = BLADES_PER_CELL) in;
layout(constant_id = 1) const uint HEAD = NO_HEAD;  // the stand's, so leaves carry no code for heads

#include "raster/draw.glsl"
#include "raster/occlusion.glsl"

UNIFORMS(Parameters) {
    uint stand_index;
    uint capacity;
    QueueStates state;
    Crop crop;
    PlantedCells planted;
    vec4 viewer;  // a place, or with w = 0 a direction
    uint culling;
    uint occluded;
    Floats occluders;
    uint counting;
    Uints tally;  // of the blades drawn, and their triangles
};

bool box_is_culled(vec3 centre, vec3 half_size) {
    return culling != 0u && (box_misses_tile(centre, half_size)
                             || occluded != 0u && box_is_hidden(occluders, centre, half_size));
}

bool blade_is_culled(Stand stand, Blade blade) {
    Curve curve = blade.curve;
    vec3 low = min(min(curve.control, curve.tip), 0.0);
    vec3 high = max(max(curve.control, curve.tip), 0.0);
    float margin_m = 1.5 * blade.widening * max(stand.width_m, stand.head_width_m);
    if (HEAD != NO_HEAD) {
        margin_m += max(2.2 * stand.head_length_m, 0.3 * length(curve.tip));
    }
    return box_is_culled(curve.root + 0.5 * (low + high), 0.5 * (high - low) + margin_m);
}

// A leaf that shows only its edge, from end to end, would cover next to no sample.
bool is_edge_on(Ribbon ribbon, Mesh mesh, float px_per_m) {
    const float THINNEST_PX = 0.04;
    vec3 sight = normalize(mesh.to_viewer);
    float lower = abs(dot(frame_along(ribbon, 0.2, sight)[1], sight));
    float upper = abs(dot(frame_along(ribbon, 0.7, sight)[1], sight));
    return max(lower, upper) * ribbon.width_m * px_per_m < THINNEST_PX && mesh.segments <= 2u;
}

void draw_ribbon(Ribbon ribbon, Mesh mesh, uint primitive) {
    [[dont_unroll]] for (uint strip = 0u; strip < strip_count(mesh); strip++) {
        Corner last_left;
        Corner last_right;
        for (uint joint = 0u; joint <= mesh.segments; joint++) {
            mat2x3 ends = joint_ends(ribbon, mesh, strip, joint);
            Corner left = make_corner(project(ends[0]));
            Corner right = make_corner(project(ends[1]));
            if (joint > 0u) {
                draw_quad(last_left, last_right, right, left, primitive);
            }
            last_left = left;
            last_right = right;
        }
    }
}

// A blade that spans tiles counts in the one nearest its tip.
void count_blade(Blade blade, uint triangles) {
    vec4 tip = project(point_along(blade.curve, 1.0));
    vec2 pixel = clamp(tip.xy / max(tip.w, 1e-6), vec2(0.0), vec2(view.image_size - 1));
    bool here = all(lessThan(uvec2(ivec2(pixel) - view.tile_origin), uvec2(view.tile_size)));
    uvec2 counts = subgroupAdd(here && triangles > 0u ? uvec2(1u, triangles) : uvec2(0u));
    if (subgroupElect()) {
        atomicAdd(tally.at[0], counts.x);
        atomicAdd(tally.at[1], counts.y);
    }
}

void main() {
    uint slot = group_index();
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    Planted cell = planted.at[within_capacity(slot, capacity)];
    if (gl_LocalInvocationIndex >= cell.count || box_is_culled(cell.centre, cell.half_size)) {
        return;
    }
    Stand stand = grass.stands[stand_index];
    stand.head = HEAD;
    uint index = slot * BLADES_PER_CELL + gl_LocalInvocationIndex;
    Blade blade = unpack_blade(crop.blades.at[index], stand.reach_m);
    if (blade.widening == 0.0 || blade_is_culled(stand, blade)) {
        return;
    }

    float px_per_m = blade_px_per_m(blade, eye.focal_px);
    vec3 to_viewer = viewer.xyz - viewer.w * point_along(blade.curve, 1.0);
    uint first_primitive = primitive_number(KIND_BLADE, crop.first_number + (index << crop.piece_bits));
    uint triangles = 0u;
    for (uint piece = 0u; piece < piece_count(stand, px_per_m); piece++) {
        Ribbon ribbon = piece_of(stand, blade, piece, px_per_m);
        Mesh mesh = mesh_of(ribbon, px_per_m, to_viewer);
        if (HEAD != NO_HEAD || !is_edge_on(ribbon, mesh, px_per_m)) {
            draw_ribbon(ribbon, mesh, first_primitive + piece);
            triangles += 2u * mesh.segments * strip_count(mesh);
        }
    }
    if (counting != 0u) {
        count_blade(blade, triangles);
    }
}
