// Holes in a primitive, tested at each sample before its key is written. Only a kernel that defines
// STENCILLED has them; it sets `stencil` before it draws.
#ifndef RASTER_STENCIL
#define RASTER_STENCIL

#ifdef STENCILLED

#include "meshes/texture.glsl"

struct Stencil {
    Bitmap bitmap;       // the finest level, since any other would change the area of the holes
    mat3 uv_from_pixel;  // homogeneous
    vec2 origin;         // of those pixels
    float cutoff;        // 0 for no holes
};

Stencil stencil;

bool is_hole(vec2 pixel) {
    if (stencil.cutoff == 0.0) {
        return false;
    }
    vec3 uvw = stencil.uv_from_pixel * vec3(pixel - stencil.origin, 1.0);
    return bitmap_at(stencil.bitmap, uvw.xy / uvw.z).a < stencil.cutoff;
}

#else

bool is_hole(vec2 pixel) {
    return false;
}

#endif

#endif
