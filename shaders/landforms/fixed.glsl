// Fixed-point numbers with 16 binary places: unlike floats, every device rounds them alike.
#ifndef LANDFORMS_FIXED
#define LANDFORMS_FIXED

const int ONE = 1 << 16;
const int SQRT_2 = 92682;

// Exact, as scaling by a power of two does not round.
int fix(float x) {
    return int(x * float(ONE));
}

int times(int a, int b) {
    return int((int64_t(a) * int64_t(b)) >> 16);
}

int times(int a, float b) {
    return times(a, fix(b));
}

int blend(int a, int b, int share) {
    return a + times(b - a, share);
}

int ease(int t) {
    return times(times(t, t), 3 * ONE - 2 * t);
}

// Smoothly from 0 at `start` to ONE at `end`; either may be the greater.
int ease(float start, float end, int x) {
    int reciprocal = (ONE << 12) / (fix(end) - fix(start)) * 16;
    return ease(clamp(times(x - fix(start), reciprocal), 0, ONE));
}

// The floor of the root of x < 2^30. The device's root is only a guess, one off at worst.
int whole_root(int x) {
    int root = int(sqrt(float(x)));
    return root + int((root + 1) * (root + 1) <= x) - int(root * root > x);
}

#endif
