#version 460
// Reads the fog's shape and the shadows of land and cloud; writes one jittered sample for each
// froxel. None of it depends on colour, phase or lamps, so later frames can blend it with theirs.
#include "lib/kernel.glsl"
#include "fog/density.glsl"
#include "fog/history.glsl"
#include "shade/sun_visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

UNIFORMS(Parameters) {
    vec3 jitter;  // from the froxel's middle, in froxels
    vec3 sun;
    Image3D result;
};

const float UNSEEN_DEPTH = 1e-5;  // of a froxel too thin to be worth marching from

void main() {
    ivec3 froxel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(froxel, fog.grid))) {
        return;
    }
    vec2 span = vec2(slice_distance(froxel.z), slice_distance(froxel.z + 1.0));
    vec3 direction = froxel_direction(froxel.xy + jitter.xy);
    float extinction = fog_extinction(direction * span.x, direction * span.y, 0.5 + jitter.z);
    float depth = extinction * (span.y - span.x);
    vec3 position = direction * mix(span.x, span.y, seen_share(depth, 0.5 + jitter.z));
    float visibility = visibility_toward(sun, position, false);
    float sun_depth = 0.0;
    if (depth > UNSEEN_DEPTH && visibility > 0.0 && fog.self_shadow > 0.0) {
        sun_depth = fog.self_shadow * fog_depth_to_sun(position, sun);
    }
    store(result, froxel, pack_fog_sample(extinction, visibility, sun_depth));
}
