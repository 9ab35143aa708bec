#version 460
// Reads the cloud layer; writes how much direct sunlight passes through to each point of its base.
#include "lib/kernel.glsl"
#include "clouds/shadow.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    vec3 sun;
    Image2D result;
};

const float STEP_M = 160.0;
const float FORWARD_SCATTERED = 0.6;  // light turned so little that it still counts as direct

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 offset = clouds.shadow_corner + (texel + 0.5) / texture_size(result) * clouds.shadow_side_m;
    vec3 path = sunward_per_height(sun) * clouds.thickness;
    float step_m = max(min(STEP_M, length(path) / 8.0), length(path) / 48.0);
    float depth = 0.0;
    for (float along = 0.5 * step_m; along < length(path) && depth < 20.0; along += step_m) {
        vec3 from_base = normalize(path) * along;
        vec3 position = position_at(offset + from_base.xy, clouds.base + from_base.z);
        depth += coarse_extinction_per_m(position, step_m) * step_m;
    }
    store(result, texel, vec4(exp(-depth * (1.0 - FORWARD_SCATTERED))));
}
