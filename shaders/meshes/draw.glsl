// Draws a triangle of a mesh, less its holes. The kernel defines STENCILLED before any include.
#ifndef MESHES_DRAW
#define MESHES_DRAW

#include "meshes/mesh.glsl"
#include "raster/draw.glsl"

// Texture coordinates over the image, by Olano and Greer 1997. Pixels count from a corner of the
// triangle: from the image's, floats would not resolve a small one.
Stencil stencil_of(Meshes set, uvec4 indices, vec4 a, vec4 b, vec4 c) {
    MeshMaterial material = set.materials.at[indices.w];
    vec2 origin = clamp(a.xy / max(a.w, 1e-6), vec2(0.0), vec2(view.image_size));
    vec3 p = vec3(a.xy - origin * a.w, a.w);
    vec3 q = vec3(b.xy - origin * b.w, b.w);
    vec3 r = vec3(c.xy - origin * c.w, c.w);
    mat3 weights_from_pixel = transpose(mat3(cross(q, r), cross(r, p), cross(p, q)));
    mat3x2 uvs = uvs_of(set, indices);
    mat3 uv_from_weights = mat3(vec3(uvs[0], 1.0), vec3(uvs[1], 1.0), vec3(uvs[2], 1.0));
    return Stencil(bitmap_of(set.textures, set.texels, material.maps[COLOR_MAP], 0),
                   uv_from_weights * weights_from_pixel, origin, material.cutoff);
}

void draw_facet(Meshes set, Facet facet, uint primitive) {
    Corner a = make_corner(project(facet.corners[0]));
    Corner b = make_corner(project(facet.corners[1]));
    Corner c = make_corner(project(facet.corners[2]));
    stencil.cutoff = 0.0;
    if (set.materials.at[facet.indices.w].cutoff > 0.0) {
        stencil = stencil_of(set, facet.indices, a.clip, b.clip, c.clip);
    }
    draw_triangle(a, b, c, primitive);
}

#endif
