// A tent filter from four bilinear taps, `reach` texels from the centre on each axis.
#ifndef FILM_BLUR
#define FILM_BLUR

vec3 tent_sample(Texture2D source, vec2 uv, float reach) {
    vec2 offset = reach / vec2(texture_size(source));
    return 0.25 * (sample_clamped(source, uv + offset).rgb
                 + sample_clamped(source, uv - offset).rgb
                 + sample_clamped(source, uv + vec2(offset.x, -offset.y)).rgb
                 + sample_clamped(source, uv - vec2(offset.x, -offset.y)).rgb);
}

#endif
