"""The golden comparison lets a processor's rounding pass, and no fault."""

import numpy as np
import pytest

from offline_render.compare import DEFAULT, EXACT, PERCEPTUAL, compare
from offline_render.errors import InputError
from offline_render.output.picture import Picture


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def golden(rng):
    """Textured mid-tones, at a size that is no multiple of the block."""
    return rng.integers(70, 150, (97, 161, 3), dtype=np.uint8)


def test_a_picture_is_exactly_like_itself(golden):
    result = compare(golden, golden.copy(), EXACT)
    assert result.alike
    assert result.reasons == ()


def test_exact_notices_one_level_in_one_channel(golden):
    actual = golden.copy()
    actual[40, 50, 2] += 1
    assert not compare(actual, golden, EXACT)
    assert compare(actual, golden)


def test_noise_with_isolated_outliers_passes(golden, rng):
    actual = (golden + rng.integers(-3, 4, golden.shape)).astype(np.uint8)
    actual[rng.random(golden.shape[:2]) < 0.004] += 20
    assert compare(actual, golden).reasons == ()


@pytest.mark.parametrize("gain", [1.05, 1 / 1.05])
def test_five_percent_of_exposure_fails(golden, gain):
    actual = (golden * gain ** (1 / 2.2)).round().astype(np.uint8)
    assert np.abs(actual.astype(int) - golden).max() <= 3
    (reason,) = compare(actual, golden).reasons
    assert "leans by" in reason


def test_a_faint_tint_in_one_corner_fails_and_is_located(golden):
    actual = golden.copy()
    actual[-20:, -20:, 1] -= 2
    (reason,) = compare(actual, golden).reasons
    assert "G leans by -2 levels in the block at (144, 80)" in reason


@pytest.mark.parametrize(("y", "x"), [(0, 0), (15, 15), (31, 47), (94, 158)])
def test_a_small_patch_fails_wherever_it_lies(golden, y, x):
    actual = golden.copy()
    actual[y : y + 3, x : x + 3, 0] += 10
    (reason,) = compare(actual, golden).reasons
    assert "9 pixels differ in the 8x8 square" in reason


def test_a_thin_line_fails(golden):
    actual = golden.copy()
    actual[30:42, 77] -= 10
    assert not compare(actual, golden).alike


def test_scattered_outliers_fail_when_there_are_many(golden):
    actual = golden.copy()
    actual[::7, ::7] += 20
    (reason,) = compare(actual, golden).reasons
    assert "(2.06%) are off by more than 4 levels" in reason
    assert compare(actual, golden, DEFAULT.changed(max_share=0.03)).alike


def test_black_is_not_one_level_from_white():
    black = np.zeros((1, 1, 3), np.uint8)
    assert not compare(black, black + 255).alike


def test_sizes_must_match_even_where_they_would_broadcast():
    picture = np.zeros((4, 6, 3), np.uint8)
    assert compare(picture[:1], picture).reasons == ("the size is 6x1, not 6x4",)


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((4, 4, 3), np.int64), ((4, 4, 5), np.uint8), ((4,), np.uint8), ((0, 4, 3), np.uint8)],
)
def test_what_is_no_picture_is_refused(shape, dtype):
    array = np.zeros(shape, dtype)
    with pytest.raises(InputError, match="is no picture"):
        compare(array, array)


@pytest.mark.parametrize("value", [-1, float("nan")])
def test_a_meaningless_tolerance_is_refused(value):
    with pytest.raises(InputError, match="max_block_bias"):
        DEFAULT.changed(max_block_bias=value)


def test_a_profile_resets_the_limits_before_it_and_not_those_beside_it():
    loose = DEFAULT.changed(threshold=50)
    assert loose.changed("exact") == EXACT
    assert loose.changed("exact", max_error=3).max_error == 3
    assert loose.changed(max_error=None) == loose


def test_one_pixel_past_the_hard_maximum_fails(golden):
    actual = golden.copy()
    golden[5, 9], actual[5, 9] = 0, 255
    for tolerance in (DEFAULT, PERCEPTUAL):
        (reason,) = compare(actual, golden, tolerance).reasons
        assert "the pixel at (9, 5) is off by 255 levels" in reason


def test_the_measures_have_their_closed_forms():
    expected = np.full((10, 20, 3), 100, np.uint8)
    actual = expected.copy()
    actual[:, :5] += 10
    errors = compare(actual, expected).errors
    assert (errors.max_error, errors.mean_error, errors.differing_share) == (10, 2.5, 0.25)
    assert errors.psnr == pytest.approx(10 * np.log10(255**2 / 25))


def test_flip_is_the_librarys_and_is_computed_only_when_it_matters(golden):
    import flip_evaluator

    actual = golden + np.uint8(1)
    pictures = (np.float32(golden / 255), np.float32(actual / 255))
    score = flip_evaluator.evaluate(*pictures, "LDR")[1]
    assert compare(actual, golden).flip is None
    assert compare(actual, golden, flip=True).flip == pytest.approx(score, rel=1e-4)
    assert compare(actual, golden, DEFAULT.changed(max_flip=1.1 * score))
    (reason,) = compare(actual, golden, DEFAULT.changed(max_flip=0.9 * score)).reasons
    assert "FLIP" in reason


def test_depths_share_one_scale_and_keep_their_low_bits(golden):
    deep = golden.astype(np.uint16) * 257
    assert compare(deep, golden, EXACT)
    nudged = deep.copy()
    nudged[3, 4, 0] += 1
    assert compare(nudged, deep, EXACT).errors.max_error == pytest.approx(1 / 257, rel=0.01)
    assert compare(nudged, deep)


def test_linear_light_is_measured_through_the_srgb_curve():
    grey = np.full((4, 4, 3), 0.2158605, np.float32)  # level 128
    assert compare(grey, np.full((4, 4, 3), 128, np.uint8)).errors.max_error < 0.01


@pytest.mark.parametrize("light", [-0.5, 0.05, 1, 500, 1e30])
def test_light_outside_the_display_range_still_counts(light):
    expected = np.full((4, 4, 3), light, np.float32)
    assert not compare(expected * np.float32(1.05), expected)
    next_value = np.nextafter(expected, np.float32(np.inf))
    assert compare(next_value, expected)
    assert not compare(next_value, expected, EXACT)


ANYTHING = DEFAULT.changed(threshold=999, max_error=999, max_block_bias=999)


def test_changed_alpha_never_passes_and_no_alpha_is_opaque(golden):
    opaque = np.dstack([golden, np.full(golden.shape[:2], 255, np.uint8)])
    assert compare(opaque, golden, EXACT)
    opaque[0, 0, 3] = 254
    assert compare(opaque, golden, ANYTHING).reasons == ("alpha has changed in 1 of the pixels",)


@pytest.mark.parametrize(("name", "value"), [("G", np.nan), ("G", np.inf), ("depth.Z", np.nan)])
def test_what_is_no_number_never_passes_even_against_itself(name, value):
    picture = Picture({channel: np.ones((4, 4), np.float16) for channel in (*"RGB", "depth.Z")})
    picture.channels[name][2, 1] = value
    assert "first at (1, 2)" in compare(picture, picture, ANYTHING).reasons[0]


def layered(**changes):
    channels = {name: np.full((32, 32), 0.5, np.float32) for name in "RGB"}
    channels["Z"] = np.full((32, 32), 900, np.float32)
    channels["Z"][:8] = np.inf
    channels["id"] = np.full((32, 32), 2**31, np.uint32)
    return Picture({k: v for k, v in (channels | changes).items() if v is not None})


def test_each_layer_is_held_to_the_tolerance_on_its_own_scale():
    depth, labels = (layered().channels[name] for name in ("Z", "id"))
    assert compare(layered(), layered(), EXACT)
    assert compare(layered(Z=depth + 0.5), layered())
    assert compare(layered(Z=depth * 1.01), layered()).reasons[0].startswith("Z: ")
    assert not compare(layered(Z=np.minimum(depth, 1e9)), layered())
    assert compare(layered(id=labels + 1), layered()).reasons[0].startswith("id: ")


def test_one_flipped_sample_of_depth_passes_but_is_not_exact():
    actual = layered()
    actual.channels["Z"][8, 3] = np.inf
    assert compare(actual, layered())
    assert not compare(actual, layered(), EXACT)


def test_a_missing_or_extra_layer_fails():
    assert compare(layered(Z=None), layered()).reasons == ("channels are missing: Z",)
    assert compare(layered(), layered(Z=None)).reasons == ("there are extra channels: Z",)
