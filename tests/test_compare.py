"""The golden comparison lets a processor's rounding pass, and no fault."""

import numpy as np
import pytest

from offline_render.compare import EXACT, Tolerance, compare
from offline_render.errors import InputError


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
    actual[rng.random(golden.shape[:2]) < 0.004] = 255
    assert compare(actual, golden).reasons == ()


@pytest.mark.parametrize("gain", [1.05, 1 / 1.05])
def test_five_percent_of_exposure_fails(golden, gain):
    actual = (golden * gain ** (1 / 2.2)).round().astype(np.uint8)
    assert np.abs(actual.astype(int) - golden).max() <= 3
    (reason,) = compare(actual, golden).reasons
    assert "on average" in reason


def test_a_faint_tint_in_one_corner_fails_and_is_located(golden):
    actual = golden.copy()
    actual[-20:, -20:, 1] -= 2
    (reason,) = compare(actual, golden).reasons
    assert "green is off by -2.00 levels on average in the block at (144, 80)" in reason


@pytest.mark.parametrize(("y", "x"), [(0, 0), (15, 15), (31, 47), (94, 158)])
def test_a_small_patch_fails_wherever_it_lies(golden, y, x):
    actual = golden.copy()
    actual[y : y + 3, x : x + 3, 0] += 10
    (reason,) = compare(actual, golden).reasons
    assert "9 outliers cluster" in reason


def test_a_thin_line_fails(golden):
    actual = golden.copy()
    actual[30:42, 77] = 0
    assert not compare(actual, golden).alike


def test_scattered_outliers_fail_when_there_are_many(golden):
    actual = golden.copy()
    actual[::7, ::7] = 255
    (reason,) = compare(actual, golden).reasons
    assert "(2.06%) are off by more than 4 levels" in reason
    assert compare(actual, golden, Tolerance(outlier_share=0.03)).alike


def test_black_is_not_one_level_from_white():
    black = np.zeros((1, 1, 3), np.uint8)
    assert not compare(black, black + 255).alike


def test_sizes_must_match_even_where_they_would_broadcast():
    picture = np.zeros((4, 6, 3), np.uint8)
    assert compare(picture[:1], picture).reasons == ("the size is 6x1, not 6x4",)


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((4, 4, 3), np.float32), ((4, 4, 4), np.uint8), ((4, 3), np.uint8), ((0, 4, 3), np.uint8)],
)
def test_what_is_no_picture_is_refused(shape, dtype):
    array = np.zeros(shape, dtype)
    with pytest.raises(InputError, match="Cannot compare"):
        compare(array, array)


@pytest.mark.parametrize("value", [-1, float("nan")])
def test_a_meaningless_tolerance_is_refused(value):
    with pytest.raises(InputError, match="block_bias"):
        Tolerance(block_bias=value)
