"""The encode kernels against numpy."""

from types import SimpleNamespace

import numpy as np
import pytest
from output_support import random_picture, up_filtered, yuv_planes

from offline_render.errors import InputError
from offline_render.passes.encode import LAYERS

# Every remainder of a row by the word size, odd and even sides, and more than one workgroup.
SIZES = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 3), (4, 5), (1, 37), (37, 1), (67, 41), (128, 72)]


def encoded(gpu, layer, picture):
    height, width, _ = picture.shape
    rgba = np.dstack([picture, np.full((height, width), 0xA5, picture.dtype)])
    is_linear = picture.dtype == np.float32
    source = gpu.image((width, height), "rgba32f") if is_linear else gpu.buffer(rgba.nbytes)
    gpu.upload(source, rgba)
    pixels = {8 * picture.itemsize: source}
    film = SimpleNamespace(size=(width, height), pixels=pixels.get, radiance=lambda: source)
    download = LAYERS[layer](gpu, film)
    gpu.submit()
    gpu.free(source)
    return download.array()


@pytest.mark.parametrize(
    ("layer", "dtype", "reference"),
    [
        ("rgb", np.uint8, np.asarray),
        ("rgb16", np.uint16, np.asarray),
        ("rgbx", np.uint8, lambda picture: np.insert(picture, 3, 0xA5, axis=2)),
        ("png_rows", np.uint8, up_filtered),
        ("png_rows16", np.uint16, up_filtered),
    ],
)
def test_lossless_layers_hold_the_pixels(gpu, layer, dtype, reference):
    for picture in (random_picture(size, dtype=dtype) for size in SIZES):
        np.testing.assert_array_equal(encoded(gpu, layer, picture), reference(picture), strict=True)


@pytest.mark.parametrize(
    ("layer", "dtype", "layout"),
    [
        ("yuv420p", np.uint8, (8, 2)),
        ("yuv420p10", np.uint16, (10, 2)),
        ("yuv422p10", np.uint16, (10, 1)),
    ],
)
def test_yuv_is_the_nearest_code_to_bt709(gpu, layer, dtype, layout):
    for picture in (random_picture(size, dtype=dtype) for size in SIZES):
        yuv = encoded(gpu, layer, picture)
        np.testing.assert_allclose(yuv, yuv_planes(picture, *layout), rtol=0, atol=0.501)


@pytest.mark.parametrize(
    ("color", "codes", "deep_codes"),
    [
        ((0, 0, 0), (16, 128, 128), (64, 512, 512)),
        ((1, 1, 1), (235, 128, 128), (940, 512, 512)),
        ((1, 0, 0), (63, 102, 240), (250, 409, 960)),
        ((0, 1, 0), (173, 42, 26), (691, 167, 105)),
        ((0, 0, 1), (32, 240, 118), (127, 960, 471)),
    ],
)
def test_yuv_gives_the_standard_codes_of_colour_bars(gpu, color, codes, deep_codes):
    assert tuple(encoded(gpu, "yuv420p", np.array([[color]], np.uint8) * 255)) == codes
    assert tuple(encoded(gpu, "yuv420p10", np.array([[color]], np.uint16) * 65535)) == deep_codes


@pytest.mark.parametrize(("width", "height"), [(1, 1), (67, 41)])
def test_halves_are_the_nearest_and_finite(gpu, width, height):
    stops = np.random.default_rng(0).uniform(-30, 20, (height, width, 3))
    radiance = np.exp2(stops).astype(np.float32)
    planes = np.moveaxis(radiance, 2, 0).clip(max=65504)
    errors = np.abs(encoded(gpu, "halves", radiance) - planes)
    np.testing.assert_array_equal(errors, np.abs(planes.astype(np.float16) - planes))


def test_a_frame_too_large_to_address_is_refused(gpu):
    film = SimpleNamespace(size=(40000, 40000), pixels=lambda _bits: None)
    with pytest.raises(InputError, match="exceeds 4 GiB"):
        LAYERS["rgb"](gpu, film)
