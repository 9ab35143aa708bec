// Light in the grass, taken as a turbid medium of leaves (Ross 1981), and on one leaf in it.
#ifndef GRASS_CANOPY
#define GRASS_CANOPY

#include "grass/sward.glsl"
#include "sky/daylight.glsl"

const float LEAF_PROJECTION = 0.5;  // the mean shadow of a unit of leaf area, across the ray
const float SKY_EXTINCTION = 0.85;  // for each unit of leaf area, of light from the whole sky

// Optical depth for each unit of leaf area, along a ray at this sine above the ground.
// Tussocks and hollows let a grazing ray in, so the sine has a floor.
float canopy_extinction(float sine) {
    return LEAF_PROJECTION / (max(sine, 0.0) + 0.07);
}

// Leaves seen from near the sun's direction hide their own shadows: the hot spot.
float shadow_correlation(vec3 to_eye) {
    return 1.0 / (1.0 + 9.0 * distance(to_eye, sky.sun));
}

struct Leaf {
    vec3 reflectance;
    vec3 transmittance;
    float gloss;
};

// Light that passes through a green leaf has lost more of its blue than light that bounces off.
Leaf green_leaf(vec3 albedo) {
    return Leaf(albedo, albedo * vec3(1.1, 1.15, 0.4), 1.0);
}

Leaf dry_leaf(vec3 albedo) {
    return Leaf(albedo, albedo * vec3(0.55, 0.48, 0.33), 0.5);
}

Leaf mix_leaves(Leaf a, Leaf b, float share) {
    return Leaf(mix(a.reflectance, b.reflectance, share),
                mix(a.transmittance, b.transmittance, share), mix(a.gloss, b.gloss, share));
}

// The irradiance from the leaves around, under `area_above` of them: what the canopy catches of
// sun and sky, scattered again and again. This is why its shade is green.
vec3 canopy_glow(float area_above, float area, vec3 sunlight, float sun_height) {
    Leaf mean = mix_leaves(green_leaf(grass.color), dry_leaf(straw_albedo(0.0)), grass.dryness);
    vec3 albedo = mean.reflectance + mean.transmittance;
    vec3 caught = sunlight * (max(sun_height, 0.0) + 0.07)
                * (1.0 - exp(-area * canopy_extinction(sun_height)))
                + sky_irradiance(UP) * (1.0 - exp(-area * SKY_EXTINCTION));
    return caught * 0.42 * albedo / (1.0 - 0.6 * albedo) * exp(-0.45 * area_above);
}

// GGX with Schlick's Fresnel term and Kelemen's visibility, times the cosine to the sun.
float sheen(vec3 normal, vec3 to_eye, float roughness) {
    const float WAX_REFLECTANCE = 0.035;
    vec3 halfway = normalize(to_eye + sky.sun);
    float incidence = saturate(dot(halfway, to_eye));
    float fresnel = mix(WAX_REFLECTANCE, 1.0, pow(1.0 - incidence, 5.0));
    float facets = square(roughness)
                 / (PI * square(1.0 - square(dot(normal, halfway)) * (1.0 - square(roughness))));
    float to_sun = saturate(dot(normal, sky.sun));
    float seen = saturate(dot(normal, to_eye));
    float masking = 0.5 / (mix(2.0 * to_sun * seen, to_sun + seen, roughness) + 0.05);
    return fresnel * facets * masking * to_sun;
}

// `normal` faces the eye. `open_sky` is the share of the sky that the canopy leaves visible.
vec3 leaf_radiance(Leaf leaf, vec3 normal, vec3 to_eye, float roughness, vec3 sunlight,
                   float open_sky, vec3 glow) {
    float to_sun = dot(normal, sky.sun);
    // A thin leaf does not wholly diffuse what passes through it.
    float forward = 0.8 + 1.1 * pow(saturate(-dot(to_eye, sky.sun)), 4.0);
    vec3 front = sunlight * max(to_sun, 0.0) + open_sky * sky_irradiance(normal) + glow;
    vec3 back = sunlight * max(-to_sun, 0.0) * forward + open_sky * sky_irradiance(-normal) + glow;
    float grazing = mix(0.035, 0.3, pow(1.0 - saturate(dot(normal, to_eye)), 4.0));
    vec3 mirrored = grazing * open_sky * sky_irradiance(reflect(-to_eye, normal)) / PI;
    return (leaf.reflectance * front + leaf.transmittance * back) / PI
         + leaf.gloss * (sunlight * sheen(normal, to_eye, roughness) + mirrored);
}

// The mean radiance of the leaves that a ray into the canopy meets, for grass too far to draw.
vec3 canopy_radiance(Sward sward, vec3 ground_normal, vec3 to_eye, vec3 sunlight, vec2 bowed) {
    const int ORIENTATIONS = 6;
    float area = leaf_area_index(sward.height);
    float sun_height = dot(ground_normal, sky.sun);
    float seen = canopy_extinction(dot(ground_normal, to_eye));
    float shaded = seen + canopy_extinction(sun_height) * (1.0 - shadow_correlation(to_eye));
    float sunlit = mean_transmittance(area * shaded) / mean_transmittance(area * seen);
    float area_above = min(1.0 / seen, 0.5 * area);
    vec3 glow = canopy_glow(area_above, area, sunlight, sun_height);
    float open_sky = 1.0 / (1.0 + SKY_EXTINCTION * area_above);

    // Seed heads stand above the leaves, so they show more as the view grazes.
    float heads = saturate(0.03 * sward.seeding * seen);
    Leaf leaf = mix_leaves(green_leaf(green_albedo(grass.color, 0.6 * sward.hue + 0.2)),
                           dry_leaf(straw_albedo(0.6 * sward.hue)),
                           mix(sward.dryness, sqrt(sward.dryness), heads));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < ORIENTATIONS; i++) {
        vec2 around = unit_vector((i + 0.5) * TAU / ORIENTATIONS);
        vec2 toward = normalize(to_eye.xy + 1e-6);
        vec2 level = around.x * toward + around.y * vec2(-toward.y, toward.x);
        vec3 normal = normalize(vec3(level, (i % 2 == 0 ? 0.25 : 0.9) - dot(level, bowed)));
        float facing = dot(normal, to_eye);
        sum += abs(facing) * vec4(leaf_radiance(leaf, sign(facing) * normal, to_eye, 0.6,
                                                sunlit * sunlight, open_sky, glow), 1.0);
    }
    return sum.rgb / sum.a;
}

#endif
