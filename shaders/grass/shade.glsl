// The radiance of a point on a blade, and of the ground where grass grows.
#ifndef GRASS_SHADE
#define GRASS_SHADE

#include "grass/far.glsl"
#include "grass/pieces.glsl"
#include "grass/shadow.glsl"
#include "lib/wind.glsl"
#include "shade/lamps.glsl"
#include "shade/sun_visibility.glsl"
#include "terrain/ground.glsl"

const vec3 LITTER_ALBEDO = vec3(0.085, 0.066, 0.04);
const vec3 POLLEN_ALBEDO = vec3(0.55, 0.33, 0.02);

// The parameter of the nearest point of the curve, by Gauss-Newton steps from the chord's.
float parameter_at(Curve curve, vec3 position) {
    float t = saturate(dot(position - curve.root, curve.tip) / dot(curve.tip, curve.tip));
    for (int i = 0; i < 2; i++) {
        vec3 velocity = velocity_along(curve, t);
        t = saturate(t + dot(position - point_along(curve, t), velocity) / dot(velocity, velocity));
    }
    return t;
}

// `across` runs from -1 to 1, and is 0 where the ribbon is too thin to show it.
Leaf leaf_at(Stand stand, BladePiece piece, float t, float across) {
    Blade blade = piece.blade;
    uint part = piece.ribbon.part;
    float detail = head_detail(stand, piece.px_per_m);
    // Leaves wither from the tip.
    float withered = part == LEAF ? 0.7 * smooth_ramp(0.88 - 0.15 * blade.hue, 1.08, t) : 0.0;
    Leaf leaf = mix_leaves(green_leaf(stand, blade.hue + 0.5 * (t - 0.4)), dry_leaf(stand, blade.hue),
                           blade.dry ? 1.0 : withered);
    float shade = blade.brightness;
    if (part > STALK) {
        leaf = head_leaf(stand, blade.hue);
        shade = stand.head == FLOWER ? 1.0 : sqrt(shade);
    }
    if (part == DISC) {
        leaf = mix_leaves(leaf, Leaf(POLLEN_ALBEDO, 0.2 * POLLEN_ALBEDO, 0.0), detail);
    }
    if (part == GRAIN) {
        // A grain is dark where the next one overlaps it, and lets light through only at its rim.
        shade *= mix(1.0, mix(0.55, 1.15, smooth_ramp(0.0, 0.6, t)), detail);
        leaf.gloss = 0.6;
    }
    float thinness = part == STALK || part == GRAIN ? 0.55 + square(across) : 1.0 + 0.25 * square(across);
    return Leaf(leaf.reflectance * shade, leaf.transmittance * shade * thinness, leaf.gloss);
}

float resolved_share(BladePiece piece) {
    return ramp(0.8, 2.5, piece.ribbon.width_m / piece.blade.widening * piece.px_per_m);
}

float leaf_roughness(float resolved) {
    return mix(0.55, 0.36, resolved);
}

// The stand of a primitive; `number` becomes its number within that stand.
uint stand_of(inout uint number) {
    uint index = 0u;
    for (uint i = 1u; i < grass.count; i++) {
        index += uint(number >= growth.crops[i].first_number);
    }
    number -= growth.crops[index].first_number;
    return index;
}

vec3 shade_blade(uint index, vec3 position) {
    uint number = index;
    uint stand_index = stand_of(number);
    Stand stand = grass.stands[stand_index];
    Crop crop = growth.crops[stand_index];
    BladePiece piece = numbered_piece(stand, crop, number, eye.focal_px);
    Blade blade = piece.blade;
    Ribbon ribbon = piece.ribbon;

    vec3 to_eye = -normalize(position);
    float t = parameter_at(ribbon.curve, position);
    mat2x3 frame = frame_along(ribbon, t, to_eye);
    float half_width_m = 0.5 * ribbon.width_m * max(outline(ribbon.shape, t), 0.1);
    float across = clamp(dot(position - point_along(ribbon.curve, t), frame[0]) / half_width_m,
                         -1.0, 1.0);

    // Where a pixel spans the fold or the roundness of a part, that becomes roughness.
    float resolved = resolved_share(piece);
    bool is_round = ribbon.level == vec3(0.0);
    across *= resolved;
    float toward = dot(frame[1], to_eye) < 0.0 ? -1.0 : 1.0;
    vec3 normal = is_round ? 0.95 * across * frame[0] + toward * sqrt(1.0 - 0.9 * square(across)) * frame[1]
                           : toward * normalize(frame[1] - KEEL * across / (0.1 + abs(across)) * frame[0]);

    Canopy canopy = unpack_canopy(crop.canopies.at[number >> crop.piece_bits]);
    float above = area_above(canopy, position.z - blade.curve.root.z);
    float sun_depth = above * canopy_extinction(blade.sun_height);
    float expected = exp(-sun_depth * (1.0 - shadow_correlation(to_eye)));
    vec3 sunlight = sunlight_on_ground(position);
    Lighting light = Lighting(
        sunlight * blade_sun_visibility(position, primitive_number(KIND_BLADE, index), expected),
        blade.open_sky * sky_transmittance_to_leaf(above),
        canopy_glow(mean_leaf(stand, 0.0, stand.dryness), above, canopy.area.x + canopy.area.y,
                    sunlight, blade.sun_height));
    Leaf leaf = leaf_at(stand, piece, t, across);
    // Lamps cast no shadows, so they reach as deep into the canopy as the sky does.
    vec3 lamplight = leaf.reflectance * lamp_irradiance(position, normal)
                   + leaf.transmittance * lamp_irradiance(position, -normal);
    return leaf_radiance(leaf, normal, to_eye, leaf_roughness(resolved),
                         is_round ? 1.0 - resolved : 0.0, light)
         + lamplight * sky_transmittance_to_leaf(above) / PI;
}

// The terrain's radiance with whatever grass grows there; `bare` is its radiance without.
// `open_sky` is the share of the sky's light that the land around lets in.
vec3 shade_with_grass(vec3 position, vec2 slope, float open_sky, vec3 sunlight, float footprint_m,
                      vec3 bare) {
    if (grass.count == 0u) {
        return bare;
    }
    vec3 normal = slope_normal(slope);
    vec3 to_eye = -normalize(position);
    Sighting sight = Sighting(to_eye, canopy_extinction(dot(normal, to_eye)), sunlight,
                              dot(normal, sky.sun), open_sky);
    Site site = site_at(position.xy, altitude_of(position), slope, footprint_m);
    Storey leaves = Storey(Leaf(vec3(0.0), vec3(0.0), 0.0), 0.0, 0.0);
    Storey stems = leaves;
    float grazing = 1.0 - saturate(dot(normal, to_eye));
    for (uint i = 0u; i < grass.count; i++) {
        if (grass.stands[i].head == NO_HEAD) {
            add_stand(leaves, grass.stands[i], site, length(position), grazing);
        } else {
            add_stand(stems, grass.stands[i], site, length(position), grazing);
        }
    }
    float area = leaves.area + stems.area;
    Leaf mean = mix_leaves(leaves.leaf, stems.leaf, stems.area / max(area, 1e-6));

    // Blades shade the ground beside them too, so their shadow is looked up even where it is bare.
    float expected = exp(-area * canopy_extinction(sight.sun_height));
    vec3 direct = sunlight * max(sight.sun_height, 0.0);
    vec3 open = direct + open_sky * sky_irradiance(normal);
    vec3 shaded = direct * blade_sun_visibility(position, 0u, expected)
                + open_sky * sky_irradiance(normal) * sky_transmittance(area)
                + canopy_glow(mean, area, area, sunlight, sight.sun_height);
    vec3 litter = LITTER_ALBEDO / PI * exp(0.3 * site.tufts.w);
    vec3 radiance = shaded * mix(bare / max(open, 1e-12), litter, 1.0 - exp(-1.5 * area));
    if (area == 0.0) {
        radiance = bare * shaded / max(open, 1e-12);
    }

    // Half of the stems' area stands above the leaves; the rest is mixed in among them.
    float emerging = 0.6 * stems.area;
    if (leaves.undrawn > 0.0) {
        vec2 bow = 0.09 * wind_at(position.xy, 0.0, footprint_m);
        Lighting light = mean_lighting(sight, mean, emerging, area - emerging, area);
        radiance = mix(mean_leaf_radiance(leaves.leaf, to_eye, bow, light), radiance,
                       exp(-leaves.undrawn * sight.extinction));
    }
    if (stems.undrawn > 0.0) {
        Lighting light = mean_lighting(sight, mean, 0.0, emerging, area);
        radiance = mix(leaf_radiance(stems.leaf, to_eye, to_eye, 0.65, 1.0, light), radiance,
                       exp(-0.6 * stems.undrawn * sight.extinction));
    }
    return radiance;
}

#endif
