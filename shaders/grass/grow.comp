#version 460
// Reads the selected cells; writes their blades as they stand at this moment, a thread for each.
// Everything random comes from the seed, the cell and the blade's index in it.
#include "lib/kernel.glsl"
#include "grass/bend.glsl"
#include "grass/cells.glsl"
#include "lib/random.glsl"
#include "lists/queue.glsl"

layout(local_size_x = BLADES_PER_CELL) in;

UNIFORMS(Parameters) {
    Uints cells;
    uint capacity;
    QueueStates state;
    vec3 sun;
    PackedBlades blades;
    PlantedCells planted;
    Uints tally;  // of the blades in view, and their triangles
};

const uint CLUMPS_PER_M = 4;
const float STEM_SHARE = 0.035;

struct Clump {
    vec2 from_centre;  // in metres
    vec3 random;
};

// The nearest of points scattered on a grid: a Voronoi cell (Ghost of Tsushima's clumps).
Clump clump_at(vec2 offset) {
    vec2 local = (eye.anchor.fraction + offset) * CLUMPS_PER_M - 0.5;
    ivec2 first = ivec2(eye.anchor.metres * CLUMPS_PER_M) + ivec2(floor(local));
    Clump nearest = Clump(vec2(FAR_AWAY), vec3(0.0));
    float least = FAR_AWAY;
    uvec3 chosen;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        uvec3 bits = hash3(first + corner, noise.seed);
        vec2 gap = fract(local) - corner - 0.9 * (unit_floats(bits).xy - 0.5);
        if (dot(gap, gap) < least) {
            least = dot(gap, gap);
            nearest.from_centre = gap / CLUMPS_PER_M;
            chosen = bits;
        }
    }
    nearest.random = next_random(chosen);
    return nearest;
}

Posture posture_of(uint shape, Sward sward, Clump clump, bool dry, inout uvec3 stream) {
    vec3 size = next_random(stream);
    vec3 stance = next_random(stream);
    float spread = length(clump.from_centre) * CLUMPS_PER_M;
    Posture posture;
    posture.facing = normalize(unit_vector(TAU * stance.x) + 1.5 * CLUMPS_PER_M * clump.from_centre
                               + 0.4 * unit_vector(TAU * clump.random.y));
    posture.phase = 0.6 * size.z + clump.random.z;
    if (shape == STEM) {
        posture.length_m = mix(1.15, 1.85, size.x);
        posture.lean = 0.2 * square(stance.y);
        posture.droop = posture.lean + mix(0.03, 0.7, square(stance.z));
        posture.give = mix(0.55, 0.9, size.y);
    } else {
        posture.length_m = mix(0.35, 1.3, size.x) * mix(0.7, 1.3, square(clump.random.x) + 0.17);
        posture.lean = (dry ? 1.0 : 0.55) * stance.y * (0.4 + spread);
        posture.droop = posture.lean + mix(0.1, 2.0, square(stance.z)) * mix(0.6, 1.0, size.x);
        posture.give = mix(0.5, 1.3, size.y) * posture.length_m;
    }
    posture.length_m = min(posture.length_m * sward.height * grass.length_m, grass.reach_m);
    return posture;
}

Blade grow_blade(Cell cell, CellBox box, uint index) {
    uvec3 stream = hash3(uvec3(cell.at, noise.seed)) + uvec3(index, cell.level, 0u);
    vec3 place = next_random(stream);
    vec3 kind = next_random(stream);
    vec3 look = next_random(stream);
    vec2 offset = box.corner + place.xy * box.side_m;
    Clump clump = clump_at(offset);
    offset -= 0.45 * clump.random.x * clump.from_centre;
    vec2 slope = ground_slope(offset, 0.0);
    Sward sward = sward_at(offset, 0.0);

    Blade blade;
    blade.root = position_at(offset, ground_height(offset));
    blade.shape = kind.x < STEM_SHARE * sward.seeding ? STEM : LEAF;
    float widening = thinned_width_scale(blade_rank(cell.level, index), length(blade.root));
    blade.width_m = place.z < grass_cover(slope) ? grass.width_m * widening * mix(0.55, 1.45, kind.z)
                                                 : 0.0;
    bool dry = kind.y < (blade.shape == STEM ? sqrt(sward.dryness) : sward.dryness);
    float hue = clamp(0.6 * sward.hue + 0.7 * (clump.random.z - 0.5) + 0.6 * (look.x - 0.5),
                      -0.98, 0.98);
    blade.tint = 0.25 * hue + (dry ? 0.75 : 0.25);
    blade.brightness = mix(0.75, 1.25, look.y);
    blade.twist = 2.0 * look.z - 1.0;
    blade.sward_height = sward.height;
    blade.sun_height = dot(slope_normal(slope), sun);

    Posture posture = posture_of(blade.shape, sward, clump, dry, stream);
    blade.facing = atan(posture.facing.y, posture.facing.x) / TAU;
    bend_blade(blade, posture, wind_at(offset, 0.0), slope);
    return blade;
}

shared CellBox box;
shared uint count;

void main() {
    uint slot = group_index();
    uint index = gl_LocalInvocationIndex;
    if (slot >= min(state.at[0].demand, capacity)) {
        return;
    }
    Cell cell = numbered_cell(cells.at[slot]);
    if (index == 0u) {
        box = cell_box(cell);
        // Clumping moves a root by less than this.
        float nearest = max(distance_to_box(box.centre, box.half_size) - 0.5 / CLUMPS_PER_M, 0.0);
        count = blades_under_limit(cell.level, rank_limit(nearest));
        planted.at[slot] = Planted(box.centre, length(box.half_size) + grass.reach_m, count);
    }
    barrier();
    if (index >= count) {
        return;
    }
    Blade blade = grow_blade(cell, box, index);
    blades.at[slot * BLADES_PER_CELL + index] = pack_blade(blade);

    bool seen = blade.width_m > 0.0
             && box_in_view(blade.root + 0.5 * blade.tip, 0.5 * abs(blade.tip), vec3(0.0));
    uvec2 counts = subgroupAdd(seen ? uvec2(1u, 2u * segment_count(blade) - 1u) : uvec2(0u));
    if (subgroupElect()) {
        atomicAdd(tally.at[0], counts.x);
        atomicAdd(tally.at[1], counts.y);
    }
}
