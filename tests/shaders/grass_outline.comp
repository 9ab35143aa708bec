#version 460
// Writes the area that a straight ribbon of length and width 1 is drawn with, by segment count.
#include "lib/kernel.glsl"
#include "grass/ribbon.glsl"

layout(local_size_x = 8) in;

UNIFORMS(Parameters) {
    uint shape;
    Floats areas;
};

void main() {
    Curve curve = Curve(vec3(0.0), 0.5 * UP, UP);
    Ribbon ribbon = Ribbon(curve, 1.0, shape, LEAF, vec3(1.0, 0.0, 0.0), 0.0);
    Cut cut = Cut(0.0, thread_index() + 1u, 1u);
    float area = 0.0;
    for (uint i = 0u; i < cut.segments; i++) {
        mat4x3 quad = segment_corners(ribbon, cut, i, 0.0, vec3(0.0, 1.0, 0.0));
        area += 0.5 * length(cross(quad[2] - quad[0], quad[3] - quad[1]));
    }
    areas.at[thread_index()] = area;
}
