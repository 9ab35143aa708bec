#version 460
// Reads the particles' sums and the frame's radiance; writes the one laid over the other.
#include "lib/kernel.glsl"
#include "lib/math.glsl"
#include "particles/sums.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Sums sums;
    Texture2D behind;
    Image2D result;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = texture_size(behind);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec4 sum = sums_at(sums, pixel.y * size.x + pixel.x);
    if (sum != vec4(0.0)) {
        vec3 passed = exp(-sum.a) * fetch(behind, pixel, 0).rgb;
        store(result, pixel, vec4(passed + mean_transmittance(sum.a) * sum.rgb, 0.0));
    }
}
