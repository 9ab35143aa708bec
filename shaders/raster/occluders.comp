#version 460
// Reads the view's keys; writes the farthest depth in each square of pixels, a workgroup for each.
#include "lib/kernel.glsl"
#include "raster/occlusion.glsl"

layout(local_size_x = OCCLUDER_PX, local_size_y = OCCLUDER_PX) in;

UNIFORMS(Parameters) {
    Uints occluders;  // the bits of floats, which sort alike; filled with ones
};

void main() {
    ivec2 pixel;
    float depth = tile_pixel(pixel) ? farthest_depth(pixel) : 1.0;
    depth = subgroupMin(depth);
    if (subgroupElect()) {
        atomicMin(occluders.at[gl_WorkGroupID.y * occluder_grid().x + gl_WorkGroupID.x],
                  floatBitsToUint(depth));
    }
}
