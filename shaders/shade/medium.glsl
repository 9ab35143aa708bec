// Air, fog and cloud between the camera and whatever lies at some distance.
#ifndef SHADE_MEDIUM
#define SHADE_MEDIUM

#include "fog/froxels.glsl"
#include "sky/daylight.glsl"

const Veil NO_VEIL = Veil(vec3(0.0), vec3(1.0));

// What a pixel's samples share.
struct SightLine {
    vec2 pixel;
    vec3 direction;
    vec2 air_uv;
    vec4 cloud;  // light and transmittance, with the air and fog before it
    float cloud_distance;
};

SightLine sight_line(vec2 pixel) {
    vec3 direction = direction_through(pixel);
    return SightLine(pixel, direction, air_uv(direction), vec4(0.0, 0.0, 0.0, 1.0), FAR_AWAY);
}

vec3 seen_through(Veil veil, vec3 radiance) {
    return veil.light + veil.transmittance * radiance;
}

Veil behind(vec4 nearer, Veil further) {
    return Veil(nearer.rgb + nearer.a * further.light, nearer.a * further.transmittance);
}

Veil with_fog(SightLine line, float distance, Veil veil) {
    return fog.present != 0u ? behind(fog_up_to(line.pixel, distance), veil) : veil;
}

Veil with_cloud(SightLine line, float distance, Veil veil) {
    return distance > line.cloud_distance ? behind(line.cloud, veil) : veil;
}

Veil air_and_fog(SightLine line, float distance) {
    return with_fog(line, distance, air_veil(line.air_uv, distance));
}

Veil medium(SightLine line, float distance) {
    return with_cloud(line, distance, air_and_fog(line, distance));
}

#endif
