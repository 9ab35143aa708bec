// Light in the grass, taken as a turbid medium of leaves.
#ifndef GRASS_CANOPY
#define GRASS_CANOPY

#include "grass/leaf.glsl"

// Optical depth for each unit of leaf area, along a ray at this sine above the ground. Blades
// stand upright, so they hide little from above; hollows let a grazing ray in.
float canopy_extinction(float sine) {
    sine = saturate(sine);
    return (0.58 - 0.2 * square(sine)) / (sine + 0.05);
}

// The share of the whole sky's light that passes an area of leaves to level ground.
float sky_transmittance(float area) {
    return exp(-0.65 * area - 0.2 * sqrt(area));
}

// An upright leaf faces the low sky, whose light has further to come through the others.
float sky_transmittance_to_leaf(float area) {
    return exp(-0.75 * area - 0.62 * sqrt(area));
}

// Leaves seen from near the sun's direction hide their own shadows: the hot spot.
float shadow_correlation(vec3 to_eye) {
    return 1.0 / (1.0 + 9.0 * distance(to_eye, sky.sun));
}

// The irradiance from the leaves around, under `above` of their `area`: what the canopy catches of
// sun and sky, scattered again and again. This is why its shade is green.
vec3 canopy_glow(Leaf mean, float above, float area, vec3 sunlight, float sun_height) {
    vec3 albedo = mean.reflectance + mean.transmittance + 0.04 * mean.gloss;
    vec3 caught = sunlight * (max(sun_height, 0.0) + 0.07)
                * (1.0 - exp(-area * canopy_extinction(sun_height)))
                + sky_irradiance(UP) * (1.0 - sky_transmittance(area));
    vec3 fading = 0.85 * sqrt(1.0 - min(albedo, 0.95));
    return caught * 0.225 * albedo / (1.0 - 0.72 * albedo) * exp(-fading * above);
}

#endif
