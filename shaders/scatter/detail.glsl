// How many elements a thing is drawn with, by the pixels or texels that its height spans.
#ifndef SCATTER_DETAIL
#define SCATTER_DETAIL

#include "lib/thinning.glsl"
#include "scatter/instance.glsl"

// A tree's first two limbs stand for others from afar: its whole trunk, and a conifer's dark heart.
const uint POLE = 0, HEART = 1, STAND_INS = 2;

const uint ROCK_SIDE = 64;  // cells along a side of the finest map

// From 1 for a tree that is a few pixels tall, to 0 for one whose boughs can be told apart.
float remoteness(float tall_px) {
    return smooth_ramp(7.0, 3.5, log2(tall_px));
}

// Not a whole number: the last of them are still thickening.
float limbs_wanted(float tall_px) {
    return max(0.1 * tall_px * sqrt(tall_px) - 8.0, 0.0);
}

// The share of its leaves' area that a tree keeps. The rest would be hidden, or its heart has it.
float kept_area(Model model, float tall_px) {
    return mix(1.0, model.needled != 0u ? 0.35 : 0.62, remoteness(tall_px));
}

// The rank up to which leaves are drawn. They are left larger on the screen as a tree comes nearer,
// where they are more to fill. A small tree has fewer leaves, and not smaller ones.
float leaf_limit(Model model, float height_m, float tall_px) {
    const float FEWEST = 5.0;
    float speck_px = scatter.speck_px * pow(0.1 * tall_px, 0.2);
    float specks = kept_area(model, tall_px) * model.leaf_area * square(tall_px) / speck_px;
    float grown = UNTHINNED_LIMIT * square(min(height_m / model.height_m, 1.0)) * model.leaf_count;
    return max(min(specks, grown), FEWEST) / model.leaf_count;
}

// The log2 of the cells along a side of a rock's map. Its fraction is how far they have unfolded.
float rock_octave(float tall_px) {
    return clamp(log2(1.6 * sqrt(tall_px) / sqrt(scatter.speck_px)), 1.0, log2(float(ROCK_SIDE)));
}

// Its limbs, and all its elements.
uvec2 element_counts(Instance thing, uint form, float tall_px) {
    if (form == ROCK) {
        return uvec2(0u, 1u << 2u * uint(ceil(rock_octave(tall_px))));
    }
    Model model = scatter.models.at[thing.model];
    uint limbs = min(STAND_INS + uint(ceil(min(limbs_wanted(tall_px), 1e6))), model.limb_count);
    float leaves = model.leaf_count * min(leaf_limit(model, thing.height_m, tall_px), 1.0);
    return uvec2(limbs, limbs + uint(ceil(leaves)));
}

uint batches_for(uint elements) {
    return (elements + BATCH - 1u) / BATCH;
}

#endif
