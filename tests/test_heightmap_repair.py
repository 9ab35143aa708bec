"""Holes are filled, and 8-bit steps become slopes."""

import numpy as np
import pytest
from heightmap_files import hills, levels, load, write_ascii, write_image

from offline_render.assets import raster
from offline_render.errors import InputError

METRES = (1000 + 100 * hills(60, 75)).astype(np.float32)
HOLES = np.zeros(METRES.shape, bool)
HOLES[20:27, 30:39] = HOLES[5, 5] = HOLES[-1, -1] = True


def assert_filled(field, truth=METRES, tolerance=5):
    assert field.filled == HOLES.sum()
    np.testing.assert_allclose(field.heights[~HOLES], truth[~HOLES], rtol=1e-6)
    np.testing.assert_allclose(field.heights, truth, atol=tolerance)


def read_levels(tmp_path, grey):
    return load(write_image(tmp_path / "a.png", grey), height_range=[0, 255]).heights


@pytest.mark.parametrize(
    ("mark", "dtype", "declared", "keys"),
    [
        (-1, np.float32, True, {}),
        (-999.9, np.float64, True, {}),
        (np.finfo(np.float64).min, np.float64, True, {}),
        (np.nan, np.float32, False, {}),
        (np.inf, np.float32, False, {}),
        (-3.4e38, np.float32, False, {}),
        (-9999, np.float32, False, {}),
        (-32768, np.float32, False, {}),
        (0, np.float32, False, {"no_data": 0}),
    ],
)
def test_marked_samples_are_filled_and_reported(tmp_path, caplog, mark, dtype, declared, keys):
    caplog.set_level("INFO")
    holed = np.where(HOLES, dtype(mark), METRES.astype(dtype))
    path = write_image(tmp_path / "a.tif", holed, nodata=mark if declared else None)
    assert_filled(load(path, **keys))
    assert "65 of 4500 samples have no data" in caplog.text
    header = "cellsize 10" + f"\nnodata_value {mark}" * declared
    assert_filled(load(write_ascii(tmp_path / "a.asc", holed, header), **keys))


def test_masked_and_transparent_samples_are_filled(tmp_path):
    assert_filled(load(write_image(tmp_path / "a.tif", METRES * ~HOLES, mask=~HOLES)))
    grey = levels(hills(60, 75), np.uint16)
    path = write_image(tmp_path / "a.png", grey * ~HOLES, levels(~HOLES * 1, np.uint16))
    assert_filled(load(path, height_range=[0, 100]), grey / 655.35)


def test_a_real_depth_of_9999_m_is_kept(tmp_path):
    trench = np.linspace(-10_009, -9_990, 20, dtype=np.float32).reshape(4, 5)
    np.testing.assert_array_equal(load(write_image(tmp_path / "a.tif", trench)).heights, trench)


def test_a_large_hole_in_a_slope_is_filled_with_that_slope(tmp_path):
    y, x = np.mgrid[:301, :301]
    slope = (100 + x + y / 2).astype(np.float32)
    holed = np.where(np.hypot(x - 140, y - 160) < 100, np.nan, slope)
    error = load(write_image(tmp_path / "a.tif", holed)).heights - slope
    assert np.abs(error).max() < 2
    assert np.abs(np.gradient(error)).max() < 0.2


@pytest.mark.parametrize(
    ("samples", "message"),
    [([np.nan] * 4, "every sample"), ([-9999] * 4, "every sample"), ([5, 6, 7, 1e9], "no_data")],
)
def test_a_map_without_believable_heights_is_refused(tmp_path, samples, message):
    with pytest.raises(InputError, match=message):
        load(write_image(tmp_path / "a.tif", np.float32(samples).reshape(2, 2)))


@pytest.mark.parametrize("terrace_width", [3, 10, 40])
def test_an_8_bit_slope_has_no_terraces(tmp_path, terrace_width, monkeypatch):
    monkeypatch.setattr(raster, "STRIP_SAMPLES", 3000)  # so that seams between strips would show
    y, x = np.mgrid[:301, :400]
    truth = 20 + (0.8 * x + 0.6 * y) / terrace_width
    grey = np.rint(truth).astype(np.uint8)
    heights = read_levels(tmp_path, grey)
    inside = np.s_[80:-80, 80:-80]
    assert np.abs(heights - grey).max() <= 1
    assert np.abs(heights - truth)[inside].max() < 0.05
    steepness = np.hypot(*np.gradient(heights))[inside] * terrace_width
    assert 0.8 < steepness.min() < steepness.max() < 1.2


def test_smoothing_keeps_cliffs_the_sea_and_rough_ground(tmp_path):
    grey = np.zeros((64, 96), np.uint8)
    grey[:, 32:] = 255
    grey[:, 64:] = np.random.default_rng(0).integers(50, 200, (64, 32))
    change = np.abs(read_levels(tmp_path, grey) - grey)
    assert change[:, :28].max() == change[:, 36:60].max() == 0
    assert change.max() <= 1
    assert change[:, 64:].mean() < 0.03


def test_8_bit_levels_saved_in_16_bits_are_smoothed_alike(tmp_path):
    grey = levels(hills(50, 50) / 20, np.uint8)
    widened = read_levels(tmp_path, grey.astype(np.uint16) * 257)
    np.testing.assert_array_equal(widened, read_levels(tmp_path, grey))
    assert not np.array_equal(widened, grey)
