// A mesh's levels of detail, as a POP buffer (Limper et al. 2013). At level n its vertices snap to
// the middles of cells 2^-n wide, and the triangles that collapse are at the end of its list.
// Between two levels they slide, so a triangle has no area by the time that it is dropped.
#ifndef MESHES_LEVELS
#define MESHES_LEVELS

#include "meshes/mesh.glsl"

uint triangles_at(Meshes set, uint mesh, float level) {
    return set.meshes.at[mesh].triangle_counts[clamp(int(ceil(level)), 0, MESH_LEVELS - 1)];
}

vec3 snapped(vec3 position, int level, int exact_level) {
    float cells = float(1 << level);
    return level >= exact_level ? position : (floor(position * cells) + 0.5) / cells;
}

vec3 position_at_level(vec3 position, float level, int exact_level) {
    level = clamp(level, 0.0, float(exact_level));
    vec3 coarse = snapped(position, int(level), exact_level);
    vec3 fine = snapped(position, int(level) + 1, exact_level);
    precise vec3 between = coarse + fract(level) * (fine - coarse);
    return between;
}

#endif
