#version 460
// Writes the heights of a periodic sand sea under a west wind, as shares of the tile's width.
// Crests follow the phase of a field of Gabor wavelets (Tricard et al. 2019, "Procedural Phasor
// Noise"), which forks and ends the way they do.
#include "lib/kernel.glsl"
#include "lib/math.glsl"
#include "lib/random.glsl"
layout(local_size_x = 16, local_size_y = 8) in;

UNIFORMS(Parameters) {
    Floats heights;
    int side;
    uint seed;
};

const float REPOSE = 0.62;  // The slope of a slip face: 32 degrees.
const float LARGE_HEIGHT = 0.0095;
const float SMALL_HEIGHT = 0.0024;
const float SWELL_HEIGHT = 0.0015;
const float BRINK_CELLS = 2.5;  // A sharper brink would turn into a row of teeth.
const float NARROWEST_FACE = 3.0 / 1024.0;
const float WAVELET_RADIUS = 1.25;  // In squares; up to 1.5, only the nine nearest count.
const float STEP = 1.0 / 512.0;  // Over which the spacing of crests is measured.

// A complex wave of about unit size. The tile holds `squares` wavelets a side, each with `waves`
// waves to a square, heading within `spread` radians of `heading`.
vec2 wave_field(vec2 uv, int squares, float waves, float heading, float spread, uint field) {
    uint salt = hash3(uvec3(seed, field, 0)).x;
    vec2 place = uv * squares;
    vec2 sum = vec2(0.0);
    for (int k = 0; k < 9; k++) {
        ivec2 square = ivec2(floor(place)) + ivec2(k % 3, k / 3) - 1;
        vec3 random = unit_floats(hash3((square + squares) % squares, salt));
        vec2 offset = place - vec2(square) - 0.5;
        vec2 direction = unit_vector(heading + spread * (2.0 * random.x - 1.0));
        float phase = dot(offset, direction) * waves * mix(0.8, 1.2, random.y) + random.z;
        float window = saturate(1.0 - dot(offset, offset) / (WAVELET_RADIUS * WAVELET_RADIUS));
        sum += window * window * window * unit_vector(TAU * fract(phase));
    }
    return sum;
}

float swell(vec2 uv, int squares, uint field) {
    return wave_field(uv, squares, 0.5, 0.0, PI, field).x;
}

// The waves of the large dunes in xy, and of the small ones that ride on them in zw.
vec4 dune_waves(vec2 uv) {
    // Crests are scalloped: lobes run ahead between the cusps.
    float lobes = length(vec2(swell(uv, 11, 1), 0.35));
    vec2 bent = uv + vec2(0.02 * lobes + 0.002 * swell(uv, 37, 2), 0.0);
    return vec4(wave_field(bent, 7, 1.7, 0.15, 0.5, 3), wave_field(bent, 19, 1.9, -0.6, 0.6, 4));
}

// The angle from one complex number to another, in turns.
float turns(vec2 from, vec2 to) {
    return atan(from.x * to.y - from.y * to.x, dot(from, to) + 1e-12) / TAU;
}

struct Dune {
    float height;
    float exposure;  // To the wind: 0 on the slip face and at its foot.
};

// A long windward slope up to a brink, then a straight slip face. `east` and `south` are the wave
// one STEP away.
Dune dune(vec2 wave, vec2 east, vec2 south, float tallest) {
    float along = turns(vec2(1.0, 0.0), wave) + 0.5;
    float frequency = length(vec2(turns(wave, east), turns(wave, south))) / STEP + 1.0;
    float height = tallest * (1.0 - exp(-2.0 * dot(wave, wave)));
    float face = min(max(height / REPOSE, NARROWEST_FACE) * frequency, 0.5);
    // Both sides are 0 in the trough and 1 at the brink; the foot of the lee is rounded.
    float up = along / (1.0 - face);
    float windward = up * mix(up * (2.0 - up), up, 0.35);
    float lee = (1.0 - along) / face;
    lee *= lee / length(vec2(lee, 0.15));
    float rounding = min(BRINK_CELLS * frequency / (side * face), 0.9);
    float overlap = max(rounding - abs(windward - lee), 0.0);
    float profile = min(windward, lee) - overlap * overlap / (4.0 * rounding);
    float exposure = smooth_ramp(0.0, 0.25, up) * smooth_ramp(1.15, 0.7, up);
    return Dune(height * (profile - 0.3), mix(1.0, exposure, height / tallest));
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(cell) + 0.5) / side;
    vec4 waves = dune_waves(uv);
    vec4 east = dune_waves(uv + vec2(STEP, 0.0));
    vec4 south = dune_waves(uv + vec2(0.0, STEP));
    float supply = swell(uv, 3, 0);
    float tallest = LARGE_HEIGHT * (1.0 + 0.25 * supply) * (1.0 + 0.2 * swell(uv, 13, 5));
    Dune large = dune(waves.xy, east.xy, south.xy, tallest);
    Dune small = dune(waves.zw, east.zw, south.zw, SMALL_HEIGHT * large.exposure + 1e-9);
    heights.at[cell.y * side + cell.x] = SWELL_HEIGHT * supply + large.height + small.height;
}
