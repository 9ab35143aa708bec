// The objects of a frame. See offline_render/passes/objects/__init__.py.
#ifndef OBJECTS_OBJECT
#define OBJECTS_OBJECT

#include "meshes/mesh.glsl"

// The index of a primitive is its object's number, above that of its triangle.
const uint TRIANGLE_BITS = 21;

struct ObjectRun {
    uint mesh;
    uint first_triangle;  // among those of all objects
};
BUFFER(ObjectRuns, ObjectRun);

// From stored vertices to positions from the camera.
BUFFER(Poses, mat4x3);
BUFFER(Finishes, Finish);

// What stands for an object in hiding the sky: an upright box with rounded sides.
struct Prism {
    vec3 centre;
    vec3 half_size;
    vec2 axis;
    float rounding;
    float solidity;
};
BUFFER(Prisms, Prism);

struct Objects {
    Meshes meshes;
    ObjectRuns runs;
    Poses poses;
    Finishes finishes;
    Prisms prisms;
    uint count;
};

uint object_of(uint index) {
    return index >> TRIANGLE_BITS;
}

Facet object_facet(Objects objects, uint index) {
    uint object = object_of(index);
    mat4x3 pose = objects.poses.at[object];
    uvec4 indices = triangle_of(objects.meshes, objects.runs.at[object].mesh,
                                index & ((1u << TRIANGLE_BITS) - 1u));
    precise mat3 corners;
    [[unroll]] for (int i = 0; i < 3; i++) {
        corners[i] = pose * vec4(objects.meshes.vertices.at[indices[i]].position, 1.0);
    }
    return Facet(indices, corners, mat3(pose));
}

#endif
