// The picture of a particle: an outline, blurred by the lens, and swept along a straight line.
// A subgroup takes its threads' streaks one after another, and shares out the pixels of each.
#ifndef PARTICLES_STREAK
#define PARTICLES_STREAK

#include "particles/swarm.glsl"
#include "raster/view.glsl"

// All in pixels.
struct Streak {
    vec4 path;     // where it starts, and the way to its end
    vec4 outline;  // the direction of its length, and half its length and width
    vec4 look;     // the softness of its edge, how far its shape shows, a random number, its depth
    vec4 light;    // radiance and opacity
};

// A kernel defines what happens at each pixel that a streak may touch.
void touch(Streak streak, uint number, ivec2 pixel);

const float FEWEST_PX = 0.65;  // the pixel's filter, as a radius

// The threads of a subgroup take particles that are far apart, so each has few long streaks.
uint particle_of_thread() {
    uint rows = (particle_count() + gl_WorkGroupSize.x - 1u) / gl_WorkGroupSize.x;
    return group_index() < rows ? gl_LocalInvocationIndex * rows + group_index() : ~0u;
}

// A leaf is flat, and all else looks the same from every side.
vec4 outline_of(Particle particle, vec3 position, vec3 seen) {
    float half_m = 0.5 * length_of(particle);
    mat3 attitude = attitude_of(particle, swarm.now);
    vec2 along = seen_at(position + half_m * attitude[0], swarm.now).xy - seen.xy;
    vec2 axis = normalize(along + 1e-6);
    if (swarm.kind != LEAVES) {
        return vec4(axis, vec2(1.0, swarm.habit.width) * half_m * eye.focal_px / seen.z);
    }
    const float CURL = 0.12;  // of its length, which shows when it is edge-on
    vec3 edge = position + half_m * swarm.habit.width * attitude[1];
    vec2 across = seen_at(edge, swarm.now).xy - seen.xy;
    return vec4(axis, length(vec2(length(along), dot(across, axis))),
                length(vec2(dot(across, vec2(-axis.y, axis.x)), CURL * length(along))));
}

float reach_px(Streak streak) {
    return 1.25 * max(streak.outline.z, streak.outline.w) + streak.look.x;
}

// Spreads an outline by a radius, and thins it so that it stops as much light as before.
void blur(inout Streak streak, float defocus_px) {
    vec2 sharp = streak.outline.zw;
    vec2 spread = sqrt(sharp * sharp + square(defocus_px) + square(FEWEST_PX));
    float softness = max(min(sharp.y, defocus_px), FEWEST_PX);
    streak.outline.zw = spread;
    streak.look.xy = vec2(softness, square(sharp.y / spread.y));
    streak.light.a *= sharp.x * sharp.y / (spread.x * spread.y + 0.2 * square(softness));
}

// False if it is not to be seen in the tile. Its radiance is left to the caller.
bool streak_of(Particle particle, Instant from, Instant to, bool blurred, out Streak streak) {
    vec3 position = position_of(particle, swarm.now);
    vec3 seen = seen_at(position, swarm.now);
    if (seen.z < nearest_depth_m(particle) || length(position) > swarm.range_m) {
        return false;
    }
    vec3 start = seen_at(position_of(particle, from), from);
    vec3 end = seen_at(position_of(particle, to), to);
    streak.path = vec4(start.xy, end.xy - start.xy);
    streak.outline = outline_of(particle, position, seen);
    streak.look = vec4(0.0, 1.0, particle.traits.z, view.clip_from_world[3].z / seen.z);
    streak.light = vec4(0.0, 0.0, 0.0, 1.0);
    if (blurred) {
        blur(streak, eye.focal_px * swarm.aperture_m * abs(1.0 / swarm.focus_m - 1.0 / seen.z));
    }
    vec2 low = min(start.xy, end.xy) - reach_px(streak) - view.tile_origin;
    vec2 high = max(start.xy, end.xy) + reach_px(streak) - view.tile_origin;
    if (min(start.z, end.z) < 0.25 * swarm.habit.nearest_m || min(high.x, high.y) < 0.0
        || any(greaterThan(low, vec2(view.tile_size)))) {
        return false;
    }
    streak.light.a *= presence_of(particle, position, seen.z);
    return streak.light.a > 0.0;
}

// A point of the picture in the outline's own frame, in which an ellipse is the unit circle.
vec2 within_outline(Streak streak, vec2 from_middle) {
    vec2 axis = streak.outline.xy;
    return from_middle * mat2(axis, -axis.y, axis.x) / streak.outline.zw;
}

// How far outside the outline a point lies, in pixels; negative within.
float outside_px(Streak streak, vec2 unit) {
    float radius = length(unit);
    vec2 way = radius > 1e-4 ? unit / radius : vec2(1.0, 0.0);
    float bulge = 0.0;
    if (swarm.kind == LEAVES) {
        // Pointed at the tip, broad toward the stalk, and a little lopsided.
        bulge = 0.25 - 0.62 * abs(way.y) + 0.3 * square(way.y) - 0.3 * way.x * abs(way.y)
              + (streak.look.z - 0.5) * 0.3 * way.x * way.y;
    } else if (swarm.kind == SNOW) {
        float angle = atan(way.y, way.x);
        bulge = 0.14 * sin(3.0 * angle + 40.0 * streak.look.z)
              + 0.1 * sin(5.0 * angle + 90.0 * streak.look.z);
    }
    return (radius - 1.0 - streak.look.y * bulge) / length(way / streak.outline.zw);
}

// The pixels in a band along the path, row by row across its longer extent.
void sweep(Streak streak, uint number) {
    bool steep = abs(streak.path.w) > abs(streak.path.z);
    vec4 path = steep ? streak.path.yxwz : streak.path;
    ivec4 tile = ivec4(view.tile_origin, view.tile_origin + view.tile_size);
    tile = steep ? tile.yxwz : tile;
    float reach = reach_px(streak);
    float slope = abs(path.z) > 1.0 ? path.w / path.z : 0.0;
    float half_width = abs(path.z) > 1.0 ? reach * sqrt(1.0 + square(slope)) : reach + abs(path.w);
    int first = int(max(floor(path.x + min(path.z, 0.0) - reach + 0.5), tile.x));
    int end = int(min(floor(path.x + max(path.z, 0.0) + reach + 0.5), tile.z));
    int width = min(int(2.0 * half_width) + 1, tile.w - tile.y);
    int count = (end - first) * width;
    for (int i = int(gl_SubgroupInvocationID); i < count; i += int(gl_SubgroupSize)) {
        int row = first + i / width;
        float edge = floor(path.y + slope * (row + 0.5 - path.x) - half_width + 0.5);
        int column = int(clamp(edge, tile.y, tile.w)) + i % width;
        if (column < tile.w && column < edge + int(2.0 * half_width) + 1) {
            touch(streak, number, steep ? ivec2(column, row) : ivec2(row, column));
        }
    }
}

// Every thread of the subgroup must call it.
void sweep_all(bool shown, Streak own, uint number) {
    uvec4 waiting = subgroupBallot(shown);
    for (uint left = subgroupBallotBitCount(waiting); left > 0u; left--) {
        uint lane = subgroupBallotFindLSB(waiting);
        waiting &= ~subgroupBallot(gl_SubgroupInvocationID == lane);
        sweep(Streak(subgroupShuffle(own.path, lane), subgroupShuffle(own.outline, lane),
                     subgroupShuffle(own.look, lane), subgroupShuffle(own.light, lane)),
              subgroupShuffle(number, lane));
    }
}

#endif
