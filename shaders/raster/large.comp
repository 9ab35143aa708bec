#version 460
// Reads the queue of large and clipped primitives; fills each with a workgroup, a row a thread.
#include "lib/kernel.glsl"

const uint THREADS = 32;
layout(local_size_x = THREADS) in;

#include "raster/draw.glsl"

const int CLIP_PLANES = 5;
const int MAX_CORNERS = 16;  // a folded quad can cross a plane four times

struct Polygon {
    vec4 corners[MAX_CORNERS];
    int count;
};

float inside_plane(vec4 clip, int plane) {
    return plane == 0 ? beyond_near_plane(clip) : inside_guard_band(clip)[plane - 1];
}

// Always measured from the inside end, so that both owners of an edge cut it at the same point.
vec4 cut(vec4 inside, vec4 outside, int plane) {
    float margin = inside_plane(inside, plane);
    precise float along = margin / (margin - inside_plane(outside, plane));
    precise vec4 point = inside + along * (outside - inside);
    return point;
}

// Sutherland and Hodgman 1974.
Polygon clip_polygon(Polygon whole, int plane) {
    Polygon kept;
    kept.count = 0;
    for (int i = 0; i < whole.count && kept.count + 2 <= MAX_CORNERS; i++) {
        vec4 here = whole.corners[i];
        vec4 next = whole.corners[(i + 1) % whole.count];
        bool here_inside = inside_plane(here, plane) >= 0.0;
        if (here_inside) {
            kept.corners[kept.count++] = here;
        }
        if (here_inside != (inside_plane(next, plane) >= 0.0)) {
            kept.corners[kept.count++] = cut(here_inside ? here : next,
                                             here_inside ? next : here, plane);
        }
    }
    return kept;
}

void fill_share(Share share, vec3 a, vec3 b, vec3 c, vec3 d) {
    fill_quad(a, b, c, d, share.primitive, int(share.index * THREADS + gl_LocalInvocationIndex),
              int(share.count * THREADS));
}

void fill_clipped(Share share) {
    Polygon polygon;
    polygon.count = 4;
    for (int i = 0; i < 4; i++) {
        polygon.corners[i] = share.corners[i];
    }
    [[dont_unroll]] for (int plane = 0; plane < CLIP_PLANES; plane++) {
        polygon = clip_polygon(polygon, plane);
    }
    for (int i = 2; i < polygon.count; i++) {
        vec3 last = to_raster(polygon.corners[i]);
        fill_share(share, to_raster(polygon.corners[0]), to_raster(polygon.corners[i - 1]), last, last);
    }
}

void main() {
    uint count = min(large.state.at[0].demand, large.capacity);
    for (uint slot = gl_WorkGroupID.x; slot < count; slot += gl_NumWorkGroups.x) {
        Share share = large.items.at[within_capacity(slot, large.capacity)];
        if (share.clipped != 0u) {
            fill_clipped(share);
        } else {
            fill_share(share, share.corners[0].xyz, share.corners[1].xyz, share.corners[2].xyz,
                       share.corners[3].xyz);
        }
    }
}
