// From exposed scene radiance to display values.
#ifndef FILM_TONE
#define FILM_TONE

#include "lib/math.glsl"

const float MIDDLE_GREY = 0.18;
const float DISPLAYED_GREY = 0.2;
const float CONTRAST = 1.36;
const float CROSSTALK = 0.1;  // between the channels, so that bright colours bleach to white

// The shoulder flattens colour along with brightness. A camera gives some back, or skies go grey.
const float HIGHLIGHT_SATURATION = 1.35;

// A log-logistic curve on each channel: film's toe and shoulder, with no clipping point.
vec3 tone_map(vec3 radiance) {
    vec3 mixed = mix(max(radiance, 0.0), vec3(luminance(radiance)), CROSSTALK);
    vec3 response = pow(max(mixed, 1e-9) / MIDDLE_GREY, vec3(CONTRAST));
    vec3 color = response / (response + 1.0 / DISPLAYED_GREY - 1.0);
    float grey = luminance(color);
    float highlight = smooth_ramp(0.1, 0.5, grey) * smooth_ramp(1.0, 0.6, grey);
    float saturation = mix(1.0, HIGHLIGHT_SATURATION, highlight);
    return clamp(mix(vec3(grey), color, saturation), 0.0, 1.0);
}

// IEC 61966-2-1.
vec3 srgb_from_linear(vec3 linear) {
    vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

#endif
