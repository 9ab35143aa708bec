// Smooth filters from four bilinear taps.
#ifndef FILM_BLUR
#define FILM_BLUR

// A tent, with taps `reach` texels from the centre on each axis.
vec3 tent_sample(Texture2D source, vec2 uv, float reach) {
    vec2 offset = reach / vec2(texture_size(source));
    return 0.25 * (sample_clamped(source, uv + offset).rgb
                 + sample_clamped(source, uv - offset).rgb
                 + sample_clamped(source, uv + vec2(offset.x, -offset.y)).rgb
                 + sample_clamped(source, uv - vec2(offset.x, -offset.y)).rgb);
}

// A cubic B-spline (Sigg and Hadwiger 2005), which shows no texels however much it enlarges.
vec3 spline_sample(Texture2D source, vec2 uv) {
    vec2 size = vec2(texture_size(source));
    vec2 whole = floor(uv * size - 0.5);
    vec2 t = uv * size - 0.5 - whole;
    vec2 first = (1.0 - t) * (1.0 - t) * (1.0 - t) / 6.0;
    vec2 last = t * t * t / 6.0;
    vec2 low_share = first + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    vec2 low = (whole + 0.5 - first / low_share) / size;
    vec2 high = (whole + 1.5 + last / (1.0 - low_share)) / size;
    vec3 below = mix(sample_clamped(source, high).rgb,
                     sample_clamped(source, vec2(low.x, high.y)).rgb, low_share.x);
    vec3 above = mix(sample_clamped(source, vec2(high.x, low.y)).rgb,
                     sample_clamped(source, low).rgb, low_share.x);
    return mix(below, above, low_share.y);
}

#endif
