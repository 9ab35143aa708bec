// Fills a quadrilateral, one row of samples at a time. A triangle repeats its last corner.
//
// Edges include their top and left and exclude their bottom and right, and each is evaluated
// from its top whichever way it is given. So neighbours agree to the bit: no gap, no overlap.
#ifndef RASTER_SCANLINE
#define RASTER_SCANLINE

#include "lib/math.glsl"
#include "raster/view.glsl"

// Pixel column, sample row (whole numbers fall on samples) and depth.
vec3 to_raster(vec4 clip) {
    precise vec3 point = clip.xyz * (1.0 / clip.w);
    precise float row = (point.y - sample_offset(0u).y) * float(SAMPLES);
    return vec3(point.x, row, point.z);
}

struct Edge {
    float top;
    float bottom;
    vec2 start;  // column and depth at the top
    vec2 slope;  // their change for each row
};

Edge edge_between(vec3 a, vec3 b) {
    vec3 top = a.y <= b.y ? a : b;
    vec3 bottom = a.y <= b.y ? b : a;
    precise vec2 slope = (bottom.xz - top.xz) * (1.0 / max(bottom.y - top.y, 1e-20));
    return Edge(top.y, bottom.y, top.xz, slope);
}

void widen_span(Edge edge, float row, inout vec2 left, inout vec2 right) {
    precise vec2 crossing = fma(vec2(row - edge.top), edge.slope, edge.start);
    bool crosses = row >= edge.top && row < edge.bottom;
    left = crosses && crossing.x < left.x ? crossing : left;
    right = crosses && crossing.x > right.x ? crossing : right;
}

// The first sample row of the tile that a quad may cover, and the one after the last.
ivec2 row_range(vec3 a, vec3 b, vec3 c, vec3 d) {
    vec2 rows = vec2(min(min(a.y, b.y), min(c.y, d.y)), max(max(a.y, b.y), max(c.y, d.y)));
    float tile_top = float(view.tile_origin.y * int(SAMPLES));
    return ivec2(ceil(clamp(rows, tile_top, tile_top + float(view.tile_size.y * int(SAMPLES)))));
}

void fill_span(int row, vec2 left, vec2 right, uint primitive) {
    uint index = uint(row) % SAMPLES;
    float offset = sample_offset(index).x;
    float tile_left = float(view.tile_origin.x);
    float column = max(ceil(left.x - offset), tile_left);
    float end = min(ceil(right.x - offset), tile_left + float(view.tile_size.x));
    if (column >= end) {
        return;
    }
    precise float slope = (right.y - left.y) / (right.x - left.x);
    uint slot = first_key_of(ivec2(column, uint(row) / SAMPLES)) + index;
    for (; column < end; column += 1.0, slot += SAMPLES) {
        precise float depth = fma(column + offset - left.x, slope, left.y);
        atomicMax(view.keys.at[slot], make_key(max(depth, 1e-20), primitive));
    }
}

// Threads that share a quad each take every `row_step`th row, from `row_skip` on.
void fill_quad(vec3 a, vec3 b, vec3 c, vec3 d, uint primitive, int row_skip, int row_step) {
    Edge ab = edge_between(a, b);
    Edge bc = edge_between(b, c);
    Edge cd = edge_between(c, d);
    Edge da = edge_between(d, a);
    ivec2 rows = row_range(a, b, c, d);
    for (int row = rows.x + row_skip; row < rows.y; row += row_step) {
        vec2 left = vec2(FAR_AWAY);
        vec2 right = vec2(-FAR_AWAY);
        widen_span(ab, float(row), left, right);
        widen_span(bc, float(row), left, right);
        widen_span(cd, float(row), left, right);
        widen_span(da, float(row), left, right);
        fill_span(row, left, right, primitive);
    }
}

#endif
