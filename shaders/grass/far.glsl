// Grass too far away to draw, as a material of the ground: the mean radiance of the stems and
// leaves that a ray into the canopy meets.
#ifndef GRASS_FAR
#define GRASS_FAR

#include "grass/canopy.glsl"
#include "grass/sward.glsl"
#include "grass/thinning.glsl"

// The leaves of all stands, or their stems.
struct Storey {
    Leaf leaf;
    float area;
    float undrawn;  // the part of the area that no blades stand for
};

void add_stand(inout Storey storey, Stand stand, Site site, float distance, float grazing) {
    Sward sward = sward_of(stand, site);
    float area = stand.area * sward.cover * sward.height;
    // A grazing ray meets the tops: heads, and the paler ends of leaves.
    stand.head_share = mix(stand.head_share, sqrt(stand.head_share), grazing);
    Leaf leaf = mean_leaf(stand, 0.6 * sward.hue + 0.08 * grazing, sward.dryness);
    storey.area += area;
    storey.undrawn += area * (1.0 - blade_presence(stand.thinning, distance));
    storey.leaf = mix_leaves(storey.leaf, leaf, area / max(storey.area, 1e-6));
}

struct Sighting {
    vec3 to_eye;
    float extinction;  // along the ray, for each unit of area
    vec3 sunlight;
    float sun_height;
    float open_sky;
};

// The mean light on what a ray meets between `above` and `above + area` of a canopy of `total`.
Lighting mean_lighting(Sighting sight, Leaf mean, float above, float area, float total) {
    float shade = canopy_extinction(sight.sun_height) * (1.0 - shadow_correlation(sight.to_eye));
    float met = mean_transmittance(area * sight.extinction);
    float sunlit = exp(-above * shade) * mean_transmittance(area * (sight.extinction + shade)) / met;
    float depth = above + area / (2.0 + area * sight.extinction);
    return Lighting(sunlit * sight.sunlight, sight.open_sky * sky_transmittance_to_leaf(depth),
                    canopy_glow(mean, depth, total, sight.sunlight, sight.sun_height));
}

// Averaged over the ways that leaves face. The wind's `bow` turns their upper sides downwind.
vec3 mean_leaf_radiance(Leaf leaf, vec3 to_eye, vec2 bow, Lighting light) {
    const int FACINGS = 8;
    vec2 toward = normalize(to_eye.xy + 1e-6);
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < FACINGS; i++) {
        vec2 around = unit_vector((i + 0.5) * TAU / FACINGS);
        vec2 level = around.x * toward + around.y * vec2(-toward.y, toward.x);
        vec3 normal = normalize(vec3(level, (i % 2 == 0 ? 0.22 : 1.0) - dot(level, bow)));
        float facing = dot(normal, to_eye);
        vec3 radiance = leaf_radiance(leaf, facing < 0.0 ? -normal : normal, to_eye, 0.65, 0.0, light);
        sum += abs(facing) * vec4(radiance, 1.0);
    }
    return sum.rgb / sum.a;
}

#endif
