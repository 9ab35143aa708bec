#version 460
// Reads the objects; draws their triangles, a thread for each.
#define STENCILLED
#include "lib/kernel.glsl"

layout(local_size_x = 64) in;

#include "meshes/draw.glsl"
#include "objects/object.glsl"
#include "raster/occlusion.glsl"

UNIFORMS(Parameters) {
    Objects objects;
    uint triangle_count;
};

uint owner_of(uint triangle) {
    uint object = 0u;
    [[unroll]] for (uint step = 1u << KIND_SHIFT - TRIANGLE_BITS - 1u; step > 0u; step /= 2u) {
        uint further = min(object + step, objects.count - 1u);
        object = objects.runs.at[further].first_triangle <= triangle ? further : object;
    }
    return object;
}

void main() {
    uint triangle = thread_index();
    if (triangle >= triangle_count) {
        return;
    }
    uint object = owner_of(triangle);
    // Stored vertices lie within 1 of the foot along each axis.
    mat4x3 pose = objects.poses.at[object];
    if (box_misses_tile(pose[3], abs(pose[0]) + abs(pose[1]) + abs(pose[2]))) {
        return;
    }
    uint index = object << TRIANGLE_BITS | triangle - objects.runs.at[object].first_triangle;
    draw_facet(objects.meshes, object_facet(objects, index), primitive_number(KIND_OBJECT, index));
}
