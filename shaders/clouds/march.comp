#version 460
// Reads the cloud layer and the view's depths; writes, for each pixel of the tile, the light that
// the clouds add, their transmittance, and the distance at which they begin.
#include "lib/kernel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "clouds/light.glsl"
#include "lib/random.glsl"
#include "raster/view.glsl"
#include "shade/medium.glsl"

UNIFORMS(Parameters) {
    float step_per_distance;
    Image2D result;
    Image2D result_distance;
};

const float FARTHEST_CLOUD_M = 140e3;
const float SHORTEST_STEP_M = 9.0;
const float STRIDE = 0.75;  // of the estimated gap, which is no true distance
const float OPAQUE = 0.015;
const int MAX_STEPS = 320;

struct Gathered {
    vec3 light;
    float transmittance;
    float distance_sum;  // weighted by opacity
    float first_distance;
};

float farthest_surface(ivec2 pixel) {
    float depth = 1.0;
    for (uint i = 0u; i < SAMPLES; i++) {
        depth = min(depth, key_depth(view.keys.at[first_key_of(pixel) + i]));
    }
    return depth > 0.0 ? length(unproject(pixel + 0.5, depth)) : FAR_AWAY;
}

// Adds finer billows only while they could still reach the point and the pixel could show them.
CloudPoint refined_point(vec3 position, float footprint_m, out float buried) {
    CloudPoint point = cloud_outline(position);
    float reach = HIGHEST_BILLOW * (LOBE_DEPTH_M + PUFF_DEPTH_M);
    buried = 0.0;
    if (point.inside_m > -reach) {
        add_lobes(point);
        reach = HIGHEST_BILLOW * (PUFF_DEPTH_M + WISP_DEPTH_M);
    }
    if (point.inside_m <= -reach) {
        point.inside_m += 0.75 * reach;
        return point;
    }
    buried = smooth_ramp(-50.0, 70.0, point.inside_m);
    add_puffs(point, ramp(90.0, 30.0, footprint_m));
    float wisps = ramp(18.0, 6.0, footprint_m);
    if (wisps > 0.0 && point.inside_m > -HIGHEST_BILLOW * WISP_DEPTH_M) {
        add_wisps(point, wisps);
    }
    return point;
}

Gathered march(vec3 direction, vec2 span, float jitter) {
    Gathered sum = Gathered(vec3(0.0), 1.0, 0.0, FAR_AWAY);
    CloudLight light = cloud_light(direction, direction * min(span.x + 2000.0, span.y));
    float distance = span.x + jitter * max(SHORTEST_STEP_M, span.x * step_per_distance);
    for (int i = 0; i < MAX_STEPS && distance < span.y && sum.transmittance > OPAQUE; i++) {
        vec3 position = direction * distance;
        float footprint_m = distance / eye.focal_px;
        float buried;
        CloudPoint point = refined_point(position, footprint_m, buried);

        // Steps lengthen behind what is already hidden, and as the ray runs out of them.
        float step_m = max(SHORTEST_STEP_M, distance * step_per_distance)
                     * (2.5 - 1.5 * sum.transmittance) * (1.0 + square(square(i * 2.0 / MAX_STEPS)));
        float extinction = cloud_extinction_per_m(point, footprint_m);
        if (extinction > 0.0) {
            extinction *= smooth_ramp(FARTHEST_CLOUD_M, 0.6 * FARTHEST_CLOUD_M, distance);
            float opacity = sum.transmittance * (1.0 - exp(-extinction * step_m));
            float sun_depth = optical_depth_to_sun(position, 0.5);
            sum.light += opacity * cloud_radiance(light, sun_depth,
                                                  point.height / clouds.thickness, buried);
            sum.distance_sum += opacity * distance;
            sum.first_distance = min(sum.first_distance, distance);
            sum.transmittance -= opacity;
        }
        distance += max(step_m, -STRIDE * point.inside_m);
    }
    return sum;
}

void main() {
    ivec2 pixel;
    if (!tile_pixel(pixel)) {
        return;
    }
    vec3 direction = normalize(unproject(pixel + 0.5, 1.0));
    vec2 span = span_in_layer(direction);
    span.y = min(span.y, FARTHEST_CLOUD_M);
    if (span.x < span.y) {
        span.y = min(span.y, farthest_surface(pixel));
    }
    vec4 cloud = vec4(0.0, 0.0, 0.0, 1.0);
    float first_distance = FAR_AWAY;
    if (span.x < span.y) {
        Gathered sum = march(direction, span, fract(pixel_noise(pixel) + 0.618034 * view.index));
        float opacity = 1.0 - sum.transmittance;
        if (opacity > 1e-5) {
            // The march stops just short of opaque; rescaling hides the sun behind it wholly.
            cloud.a = ramp(OPAQUE, 1.0, sum.transmittance);
            Veil nearer = air_and_fog(sight_line(pixel + 0.5), sum.distance_sum / opacity);
            cloud.rgb = (1.0 - cloud.a) * seen_through(nearer, sum.light / opacity);
            first_distance = sum.first_distance;
        }
    }
    store(result, pixel - view.tile_origin, cloud);
    store(result_distance, pixel - view.tile_origin, vec4(first_distance));
}
