// The frame's central view, from which levels of detail and screen-aligned grids are taken.
// Positions are in metres from the camera, along the world's axes.
#ifndef LIB_EYE
#define LIB_EYE

#include "lib/anchor.glsl"
#include "lib/math.glsl"

UNIFORMS(Eye) {
    mat3 ray_from_pixel;  // gives a direction that is 1 long along the optical axis
    vec3 sides[4];        // inward unit normals of the frustum
    vec2 size;
    float focal_px;
    float altitude;
    float planet_radius;
    Anchor anchor;
    uint over_water;
    float water_z;  // of the lowest water
} eye;

vec3 direction_through(vec2 pixel) {
    return normalize(eye.ray_from_pixel * vec3(pixel, 1.0));
}

// How far the planet's surface has fallen below the camera's horizontal plane at `offset`.
float curvature_drop(vec2 offset) {
    return dot(offset, offset) / (2.0 * eye.planet_radius);
}

float altitude_of(vec3 position) {
    return eye.altitude + position.z + curvature_drop(position.xy);
}

vec3 position_at(vec2 offset, float altitude) {
    return vec3(offset, altitude - eye.altitude - curvature_drop(offset));
}

// Whether any of a box may be in view, at its place or anywhere along `sweep` from there.
// Over water, so may its mirror image.
bool box_in_view(vec3 centre, vec3 half_size, vec3 sweep) {
    if (eye.over_water != 0u) {
        float lowering = max(centre.z + curvature_drop(centre.xy) - eye.water_z, 0.0);
        centre.z -= lowering;
        half_size.z += lowering;
    }
    bool inside = true;
    for (int i = 0; i < 4; i++) {
        vec3 side = eye.sides[i];
        float reach = dot(abs(side), half_size) + max(dot(side, sweep), 0.0);
        inside = inside && dot(side, centre) + reach >= 0.0;
    }
    return inside;
}

float distance_to_box(vec3 centre, vec3 half_size) {
    return length(max(abs(centre) - half_size, 0.0));
}

#endif
