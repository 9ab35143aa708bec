// Periodic gradient noise in fixed point, so that every device gets the same bits.
#ifndef LANDFORMS_NOISE
#define LANDFORMS_NOISE
#include "lib/random.glsl"

const int ONE = 4096;

int mix_fixed(int a, int b, int t) {
    return a + (((b - a) * t) >> 12);
}

int corner(ivec2 cell, int period, uint salt, ivec2 offset) {
    ivec2 gradient = ivec2(hash3(cell & (period - 1), salt).xy) >> 19;
    return (gradient.x * offset.x + gradient.y * offset.y) >> 11;
}

// `place` counts 65536 to the tile; 2^octave waves fit across it. Mostly within +-ONE.
int noise(ivec2 place, int octave, uint salt) {
    ivec2 cell = place >> (16 - octave);
    ivec2 f = ((place << octave) & 0xffff) >> 4;
    ivec2 t = (((f * f) >> 8) * (3 * ONE - 2 * f)) >> 16;
    int period = 1 << octave;
    int a = corner(cell, period, salt, f);
    int b = corner(cell + ivec2(1, 0), period, salt, f - ivec2(ONE, 0));
    int c = corner(cell + ivec2(0, 1), period, salt, f - ivec2(0, ONE));
    int d = corner(cell + 1, period, salt, f - ONE);
    return mix_fixed(mix_fixed(a, b, t.x), mix_fixed(c, d, t.x), t.y);
}

#endif
