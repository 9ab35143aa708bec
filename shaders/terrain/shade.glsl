// The radiance of a point on the terrain.
#ifndef TERRAIN_SHADE
#define TERRAIN_SHADE

#include "grass/ground.glsl"
#include "lib/color.glsl"
#include "shade/lamps.glsl"
#include "shade/sun_visibility.glsl"
#include "terrain/contact.glsl"
#include "terrain/inspect.glsl"
#include "terrain/materials/loose.glsl"
#include "terrain/materials/rock.glsl"
#include "terrain/materials/sea.glsl"
#include "terrain/materials/woods.glsl"

// The materials, each laid over the last. `soil` is the share of them that plants can grow on.
Coat ground_coat(Place place, out float soil) {
    vec4 strata = length(place.slope) > 0.3 ? strata_at(place) : vec4(0.0);
    float rock = rock_share(place, strata.x * ramp(0.3, 0.5, length(place.slope)));
    float scree = max(scree_share(place), channel_share(place));
    float sand = sand_share(place);
    float snow = snow_share(place);
    Coat coat = Coat(vec3(0.0), UP, 1.0);
    vec3 boulder = vec3(0.0);
    if (max(rock, max(sand, snow)) < 1.0) {
        coat = turf_coat(place);
        if (scree + place.debris + bleakness(place) > 0.0) {
            Coat stones = scree_coat(place, scree, boulder);
            coat = mix_coats(coat, stones, scree);
        }
    }
    // From close by, a boulder is bare rock.
    boulder *= ramp(0.3, 0.1, place.footprint_m);
    rock = max(rock, boulder.x);
    place.slope += boulder.yz;
    if (rock > 0.0 && max(sand, snow) < 1.0) {
        coat = mix_coats(coat, rock_coat(place, strata), rock);
    }
    if (sand > 0.0) {
        coat = mix_coats(coat, sand_coat(place), sand);
    }
    if (snow > 0.0) {
        coat = mix_coats(coat, snow_coat(place), snow);
    }
    if (place.drape.a > 0.0) {
        Coat draped = Coat(linear_from_srgb(place.drape.rgb), slope_normal(place.slope), 1.0);
        coat = mix_coats(coat, draped, place.drape.a);
    }
    soil = (1.0 - rock) * (1.0 - scree) * (1.0 - sand) * (1.0 - snow);
    coat.normal = normalize(coat.normal);
    return coat;
}

// Where the land hides the sky, it sends its own light in its place. It is taken to be much like
// this ground, and partly sunlit: a slope that faces away from the sun sees its brightest side.
vec3 bounced_irradiance(Coat coat, Place place) {
    const vec3 LAND_ALBEDO = vec3(0.13, 0.13, 0.09);
    vec3 sun = sunlight_at(place.position, place.altitude) * saturate(8.0 * sky.sun.z)
             * (1.0 - sky.overcast.cloud_cover);
    float sunlit = saturate(0.7 * sky.sun.z + 0.12 - 0.45 * dot(coat.normal.xy, sky.sun.xy));
    float hidden = 1.0 - place.open_sky * (0.5 + 0.5 * coat.normal.z);
    return hidden * mix(LAND_ALBEDO, coat.albedo, 0.6) * (sunlit * sun + sky_irradiance(UP));
}

// Lambert's law.
vec3 coat_radiance(Coat coat, Place place, vec3 sunlight) {
    vec3 ambient = place.open_sky * sky_irradiance(coat.normal) + bounced_irradiance(coat, place);
    vec3 irradiance = sunlight * saturate(dot(coat.normal, sky.sun)) + coat.openness * ambient
                    + lamp_irradiance(place.position, coat.normal);
    return coat.albedo * irradiance / PI;
}

// Scattered trees hide the sky, and where they are thick their litter hides the turf. Beyond the
// plan of their shelter, the share of the woods that they stand for takes its place.
void shelter_under_trees(float woodland, float soil, inout Place place, inout Coat coat) {
    const vec3 FOREST_FLOOR = vec3(0.06, 0.051, 0.03);
    if (land_shadow.solids.shelter.present == 0u) {
        return;
    }
    float unplanned = float(land_shadow.solids.handover_m.y > 0.0)
                    * (1.0 - shelter_plan_share(place.position.xy));
    float open = sky_past_trees(place.position.xy) - 0.7 * unplanned * woodland;
    float littered = soil * smooth_ramp(0.54, 0.3, open + 0.05 * place.fine.x + 0.04 * place.grain.y);
    vec3 litter = FOREST_FLOOR * exp(0.3 * place.grit.x + 0.15 * place.grain.x);
    coat.albedo = mix(coat.albedo, litter, 0.85 * littered);
    place.open_sky *= open;
    coat.openness *= sqrt(open);
}

vec3 shade_land(Place place, vec3 sunlight, float contact) {
    sunlight *= contact;
    float soil;
    Coat coat = ground_coat(place, soil);
    float woodland = woodland_share(place, soil);
    float wooded = woodland * woods_presence(place.position, land_shadow.solids.handover_m);
    shelter_under_trees(woodland - wooded, soil, place, coat);
    if (land_shadow.solids.handover_m.y > 0.0) {
        float unmapped = 1.0 - solid_maps_share(length(place.position));
        sunlight *= 1.0 - 0.85 * (woodland - wooded) * unmapped;
    }
    vec4 trees = vec4(0.0);
    if (wooded > 0.0) {
        Wood wood = wood_at(place, wooded);
        trees = shade_trees(wood, place, contact, bounced_irradiance(coat, place));
        sunlight *= sun_through_crowns(wood, place.fall, place.position.xy, 0.0);
        place.open_sky *= 1.0 - 0.6 * wooded;
        coat.albedo *= 1.0 - 0.4 * wooded;
    }
    vec3 radiance = coat_radiance(coat, place, sunlight);
    float grassy = grassy_share(soil, length(place.position));
    if (grassy > 0.0 && trees.a < 1.0) {
        vec3 grassed = shade_with_grass(place.position, place.slope, place.open_sky, sunlight,
                                        place.footprint_m, radiance);
        radiance = mix(radiance, grassed, grassy);
    }
    return mix(radiance, trees.rgb, trees.a);
}

vec3 shade_terrain(uint number, vec3 position) {
    Place place = place_at(position);
    if (ground.inspection.patch_cells > 0.0) {
        // A light at the camera, so that the mesh shows whatever the sun does.
        float facing = saturate(dot(slope_normal(place.fall), place.to_eye));
        return inspection_albedo(place, number) * (0.4 + 0.8 * facing);
    }
    float afloat = ramp(0.0, 0.02 + 0.1 * place.pixel_m, ground.sea_level - place.altitude);
    float surface = max(place.altitude, ground.sea_level);
    vec3 sunlight = sunlight_on_ground(position_at(position.xy, surface));
    float contact = 1.0;
    if (afloat < 1.0 && sunlight != vec3(0.0)) {
        contact = contact_sun_visibility(position.xy, place.rugged, place.footprint_m);
    }
    const float SEEN_DEPTH_M = 40.0;
    bool too_deep = place.altitude < ground.sea_level - SEEN_DEPTH_M;
    vec3 radiance = too_deep ? vec3(0.0) : shade_land(place, sunlight, contact);
    return afloat > 0.0 ? mix(radiance, shade_sea(place, sunlight, radiance), afloat) : radiance;
}

#endif
