#version 460
// Reads a layer's light and transmittance; writes them after one pass of a Kawase blur, whose four
// taps turn with blue noise and count less the more they differ in luminance, opacity or depth.
#include "lib/kernel.glsl"
#include "clouds/sampling.glsl"

layout(local_size_x = BLOCK_PX, local_size_y = BLOCK_PX) in;

UNIFORMS(Parameters) {
    Texture2D source;
    Texture2D extent;
    int radius_px;
    Image2D result;
};

// The differences at which a tap's weight has fallen to 1 / e.
const float LUMINANCE_SHARE = 0.22;
const float TRANSMITTANCE = 0.45;
const float DISTANCE_SHARE = 0.3;
const float CENTRE_WEIGHT = 0.8;
const float LEAST_WEIGHT = 0.2;  // or a speck that is unlike all its neighbours would stay

float brightness_of(vec4 cloud) {
    return luminance(cloud.rgb) / max(1.0 - cloud.a, 1e-3);
}

float contrast(float one, float other) {
    return 2.0 * (one - other) / max(one + other, 1e-9);
}

void main() {
    ivec2 texel = region_pixel() - region.origin;
    vec4 centre = fetch(source, texel, 0);
    if (centre.a == 1.0) {
        store(result, texel, centre);
        return;
    }
    float distance = fetch(extent, texel, 0).z;
    float brightness = brightness_of(centre);
    ivec2 offset = ivec2(radius_px, blue_noise(region_pixel().yx, radius_px) * (radius_px + 1));
    vec4 sum = CENTRE_WEIGHT * centre;
    float total = CENTRE_WEIGHT;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 other = clamp(texel + offset, ivec2(0), region.size - 1);
        vec4 tap = fetch(source, other, 0);
        float tap_distance = fetch(extent, other, 0).z;
        // Brightness and distance matter only as far as both pixels hold cloud.
        float both = 1.0 - max(tap.a, centre.a);
        vec3 difference = vec3(both * contrast(brightness_of(tap), brightness) / LUMINANCE_SHARE,
                               both * contrast(tap_distance, distance) / DISTANCE_SHARE,
                               (tap.a - centre.a) / TRANSMITTANCE);
        float weight = max(exp(-dot(difference, difference)), LEAST_WEIGHT);
        sum += weight * tap;
        total += weight;
        offset = ivec2(-offset.y, offset.x);
    }
    store(result, texel, vec4(sum.rgb / total, sum.a / total));
}
