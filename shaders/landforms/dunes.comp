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
const float WAVELET_RADIUS = 1.25;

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

struct Dune {
    float height;
    float shelter;  // 1 on the slip face and at its foot, 0 in the full wind.
};

// A long, convex windward slope, up to a sharp brink, then a straight slip face.
Dune dune(vec2 wave, float wavelength, float tallest) {
    float along = atan(wave.y, wave.x) / TAU + 0.5;
    float height = tallest * (1.0 - exp(-2.5 * dot(wave, wave)));
    float brink = 1.0 - max(height / (REPOSE * wavelength), 0.05);
    float windward = (1.0 - cos(0.8 * PI * along / brink)) / (1.0 - cos(0.8 * PI));
    float lee = (1.0 - along) / (1.0 - brink);
    float apron = lee * lee / (lee + 0.1) * 1.1;
    float shelter = max(smooth_ramp(brink - 0.2, brink, along), smooth_ramp(0.25, 0.0, along));
    return Dune(height * ((along < brink ? windward : apron) - 0.35), shelter);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(cell) + 0.5) / side;
    float supply = swell(uv, 3, 0);
    float lobes = swell(uv, 22, 1);
    vec2 bent = uv + vec2(0.009 * lobes + 0.002 * swell(uv, 57, 2), 0.02 * supply);

    float tallest = 0.0052 * (1.0 + 0.3 * supply) * (1.0 - 0.2 * lobes);
    Dune large = dune(wave_field(bent, 7, 2.3, 0.15, 0.35, 3), 1.0 / (7 * 2.3), tallest);
    Dune small = dune(wave_field(bent, 31, 2.0, -0.4, 0.5, 4), 1.0 / (31 * 2.0), 0.0008);
    float riding = small.height * (1.0 - large.shelter);
    heights.at[cell.y * side + cell.x] = 0.002 * supply + large.height + riding;
}
