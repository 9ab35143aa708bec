#version 460
// Reads triangles or quads as corners in clip space; draws them into the view's keys.
#include "lib/kernel.glsl"

layout(local_size_x = 64) in;

#include "raster/draw.glsl"

BUFFER(Points, vec4);

UNIFORMS(Parameters) {
    Points points;
    uint sides;
    uint count;
};

void main() {
    uint index = thread_index();
    if (index >= count) {
        return;
    }
    Corner a = make_corner(points.at[index * sides]);
    Corner b = make_corner(points.at[index * sides + 1u]);
    Corner c = make_corner(points.at[index * sides + 2u]);
    if (sides == 3u) {
        draw_triangle(a, b, c, index);
    } else {
        draw_quad(a, b, c, make_corner(points.at[index * sides + 3u]), index);
    }
}
