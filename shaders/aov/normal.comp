#version 460
// The shading normal along the world's axes, and zero for the sky. Shown with -1 as black.
#include "aov/write.glsl"
#include "aov/material.glsl"

vec3 aov_of(Hit hit) {
    return material_of(hit).normal;
}

vec3 aov_of(Hit hit, Speck speck) {
    return speck.normal;
}

vec3 false_color(vec3 normal) {
    return 0.5 + 0.5 * normal;
}
