#version 460
// Diffuse reflectance in linear RGB, and zero for the sky.
#include "aov/write.glsl"
#include "aov/material.glsl"

vec3 aov_of(Hit hit) {
    return material_of(hit).albedo;
}

vec3 aov_of(Hit hit, Speck speck) {
    return speck.albedo;
}

vec3 false_color(vec3 albedo) {
    return srgb_from_linear(albedo);
}
