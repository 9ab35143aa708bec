// What an object is like at a point, and how that point moves.
#ifndef OBJECTS_SURFACE
#define OBJECTS_SURFACE

#include "meshes/surface.glsl"
#include "terrain/shadow.glsl"

MeshSurface object_surface(uint index, vec3 position) {
    Objects objects = land_shadow.solids.objects;
    return mesh_surface(objects.meshes, object_facet(objects, index),
                        objects.finishes.at[object_of(index)], position);
}

vec3 object_travel_m(uint index, vec3 position, Poses later) {
    mat4x3 pose = land_shadow.solids.objects.poses.at[object_of(index)];
    vec3 stored = inverse(mat3(pose)) * (position - pose[3]);
    return (later.at[object_of(index)] - pose) * vec4(stored, 1.0);
}

#endif
