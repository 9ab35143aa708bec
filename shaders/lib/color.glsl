// The sRGB curve of IEC 61966-2-1, and false colours.
#ifndef LIB_COLOR
#define LIB_COLOR

#include "lib/math.glsl"

vec3 srgb_from_linear(vec3 linear) {
    vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 encoded) {
    vec3 curved = pow((encoded + 0.055) / 1.055, vec3(2.4));
    return mix(curved, encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

// Red at 0, green at a third of a turn and blue at two thirds.
vec3 color_wheel(float turns) {
    return 0.5 + 0.5 * cos(TAU * (turns - vec3(0.0, 1.0, 2.0) / 3.0));
}

#endif
