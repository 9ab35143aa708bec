// The radiance of a point on a blade.
#ifndef GRASS_SHADE
#define GRASS_SHADE

#include "grass/blade.glsl"
#include "grass/canopy.glsl"
#include "grass/shadow.glsl"
#include "lib/wind.glsl"
#include "shade/sun_visibility.glsl"
#include "terrain/ground.glsl"

UNIFORMS(Meadow) {
    PackedBlades blades;
} meadow;

// The parameter of the nearest point of the curve, by Gauss-Newton steps from the chord's.
float parameter_at(Blade blade, vec3 from_root) {
    float t = saturate(dot(from_root, blade.tip) / dot(blade.tip, blade.tip));
    for (int i = 0; i < 2; i++) {
        vec3 velocity = velocity_along(blade, t);
        t = saturate(t + dot(from_root - point_along(blade, t), velocity) / dot(velocity, velocity));
    }
    return t;
}

// `across` runs from -1 to 1, and is 0 where the blade is too thin to show it.
Leaf leaf_at(Blade blade, float t, float across) {
    float hue = 2.0 * fract(2.0 * blade.tint) - 1.0;
    Leaf green = green_leaf(green_albedo(grass.color, hue + 0.5 * (t - 0.4)));
    Leaf dry = dry_leaf(straw_albedo(hue));
    // Leaves wither from the tip, and seed heads ripen before their stalks.
    float withered = blade.shape == STEM ? 0.55 * smooth_ramp(0.7, HEAD_START, t)
                                         : 0.7 * smooth_ramp(0.9 - 0.12 * hue, 1.08, t);
    Leaf leaf = mix_leaves(green, dry, blade.tint > 0.5 ? 1.0 : withered);
    leaf.reflectance *= blade.brightness;
    leaf.transmittance *= blade.brightness * (1.0 + 0.25 * across * across);
    if (blade.shape == STEM && t > HEAD_START) {
        // A head is loose chaff: it has no sheen, and light passes between its parts.
        leaf.transmittance = max(leaf.transmittance, leaf.reflectance);
        leaf.gloss = 0.0;
    }
    return leaf;
}

vec3 shade_blade(uint index, vec3 position) {
    Blade blade = unpack_blade(meadow.blades.at[index]);
    vec3 from_root = position - blade.root;
    vec3 to_eye = -normalize(position);
    float t = parameter_at(blade, from_root);
    vec3 side = side_along(blade, t);
    vec3 flat_normal = normalize(cross(velocity_along(blade, t), side));

    // The blade is keeled along its midrib. Where a pixel spans that, it becomes roughness.
    float resolved = ramp(0.7, 2.5, grass.width_m * eye.focal_px / length(position));
    float across = clamp(2.0 * dot(from_root - point_along(blade, t), side) / blade.width_m,
                         -1.0, 1.0);
    float keel = 0.5 * resolved * across / (0.25 + abs(across));
    vec3 normal = normalize(flat_normal + keel * side) * (dot(flat_normal, to_eye) < 0.0 ? -1 : 1);

    float area = leaf_area_index(blade.sward_height);
    float area_above = area * share_above(from_root.z / (blade.sward_height * grass.length_m));
    float sun_depth = area_above * canopy_extinction(blade.sun_height);
    float expected = exp(-sun_depth * (1.0 - shadow_correlation(to_eye)));
    float visible = blade_sun_visibility(position, primitive_number(KIND_BLADE, index), expected);
    vec3 sunlight = sunlight_on_ground(position);
    return leaf_radiance(leaf_at(blade, t, resolved * across), normal, to_eye,
                         mix(0.6, 0.36, resolved), visible * sunlight,
                         exp(-SKY_EXTINCTION * area_above),
                         canopy_glow(area_above, area, sunlight, blade.sun_height));
}

// The ground where grass grows: dark litter under the blades, and the blades too far to draw.
vec3 shade_under_grass(vec3 position, vec3 normal, vec3 litter_albedo, vec3 sunlight,
                       float footprint_m) {
    vec3 to_eye = -normalize(position);
    Sward sward = sward_at(position.xy, footprint_m);
    float area = leaf_area_index(sward.height);
    float sun_height = dot(normal, sky.sun);
    float expected = exp(-area * canopy_extinction(sun_height));
    vec3 irradiance = sunlight * max(sun_height, 0.0) * blade_sun_visibility(position, 0u, expected)
                    + sky_irradiance(normal) * exp(-SKY_EXTINCTION * area)
                    + canopy_glow(area, area, sunlight, sun_height);
    vec3 radiance = litter_albedo * irradiance / PI;

    float undrawn = area * (1.0 - blade_presence(length(position)));
    if (undrawn > 0.0) {
        vec2 bowed = 0.06 * wind_at(position.xy, footprint_m);
        radiance = mix(canopy_radiance(sward, normal, to_eye, sunlight, bowed), radiance,
                       exp(-undrawn * canopy_extinction(dot(normal, to_eye))));
    }
    return radiance;
}

// The terrain's radiance with whatever grass grows there; `bare` is its radiance without.
// `open_sky` is the share of the sky's light that the land around lets in.
vec3 shade_with_grass(vec3 position, vec2 slope, float open_sky, vec3 sunlight, float footprint_m,
                      vec3 bare) {
    float cover = grass.present != 0u ? grass_cover(slope) : 0.0;
    if (cover == 0.0) {
        return bare;
    }
    vec3 litter = vec3(0.085, 0.068, 0.04);
    return mix(bare, shade_under_grass(position, slope_normal(slope), litter, sunlight, footprint_m),
               cover);
}

#endif
