#version 460
// Reads the frame's blades; tessellates each in a thread and draws it into the view's keys.
#include "lib/kernel.glsl"
#include "grass/blade.glsl"

layout(local_size_x = BLADES_PER_CELL) in;

#include "raster/draw.glsl"

UNIFORMS(Parameters) {
    uint capacity;
    QueueStates state;
    PackedBlades blades;
    PlantedCells planted;
};

bool sphere_misses_tile(vec3 centre, float radius) {
    mat4 rows = transpose(view.clip_from_world);
    vec2 low = vec2(view.tile_origin) - 1.0;
    vec2 high = low + view.tile_size + 2.0;
    vec4 planes[5] = vec4[](rows[0] - low.x * rows[3], rows[1] - low.y * rows[3],
                            high.x * rows[3] - rows[0], high.y * rows[3] - rows[1], rows[2]);
    bool misses = false;
    [[unroll]] for (int i = 0; i < 5; i++) {
        misses = misses || dot(planes[i], vec4(centre, 1.0)) < -radius * length(planes[i].xyz);
    }
    return misses;
}

void main() {
    uint slot = group_index();
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    Planted cell = planted.at[slot];
    if (gl_LocalInvocationIndex >= cell.count || sphere_misses_tile(cell.centre, cell.radius)) {
        return;
    }
    uint index = slot * BLADES_PER_CELL + gl_LocalInvocationIndex;
    Blade blade = unpack_blade(blades.at[index]);
    float radius = max(length(blade.control), length(blade.tip - blade.control)) + blade.width_m;
    if (blade.width_m == 0.0 || sphere_misses_tile(blade.root + blade.control, radius)) {
        return;
    }

    uint segments = segment_count(blade);
    Corner last_left;
    Corner last_right;
    for (uint joint = 0u; joint <= segments; joint++) {
        vec2 section = cross_section(blade, joint, segments);
        vec3 middle = blade.root + point_along(blade, section.x);
        vec3 across = 0.5 * section.y * side_along(blade, section.x);
        Corner left = make_corner(project(middle - across));
        Corner right = make_corner(project(middle + across));
        if (joint > 0u) {
            draw_quad(last_left, last_right, right, left, primitive_number(KIND_BLADE, index));
        }
        last_left = left;
        last_right = right;
    }
}
