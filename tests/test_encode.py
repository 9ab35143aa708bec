"""The encode kernels against numpy."""

import numpy as np
import pytest
from output_support import random_picture, up_filtered, yuv_planes

from offline_render.errors import InputError
from offline_render.passes import encode

# Every remainder of a row by the word size, odd and even sides, and more than one workgroup.
SIZES = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 3), (4, 5), (1, 37), (37, 1), (67, 41), (128, 72)]


def encoded(gpu, kernel, picture):
    height, width, _ = picture.shape
    rgba = np.dstack([picture, np.full((height, width), 0xA5, np.uint8)])
    pixels = gpu.buffer(rgba.nbytes)
    gpu.upload(pixels, rgba)
    download = kernel(gpu, pixels, (width, height))
    gpu.submit()
    gpu.free(pixels)
    return download.array()


@pytest.mark.parametrize("size", SIZES)
def test_rgb_drops_alpha(gpu, size):
    picture = random_picture(size)
    np.testing.assert_array_equal(encoded(gpu, encode.rgb, picture), picture, strict=True)


@pytest.mark.parametrize("size", SIZES)
def test_png_rows_are_up_filtered(gpu, size):
    picture = random_picture(size)
    rows = encoded(gpu, encode.png_rows, picture)
    np.testing.assert_array_equal(rows, up_filtered(picture), strict=True)


@pytest.mark.parametrize("size", SIZES)
def test_yuv_is_the_nearest_code_to_bt709(gpu, size):
    picture = random_picture(size)
    yuv = encoded(gpu, encode.yuv420, picture)
    np.testing.assert_allclose(yuv, yuv_planes(picture), rtol=0, atol=0.51)


@pytest.mark.parametrize(
    ("color", "codes"),
    [
        ((0, 0, 0), (16, 128, 128)),
        ((255, 255, 255), (235, 128, 128)),
        ((255, 0, 0), (63, 102, 240)),
        ((0, 255, 0), (173, 42, 26)),
        ((0, 0, 255), (32, 240, 118)),
    ],
)
def test_yuv_gives_the_standard_codes_of_colour_bars(gpu, color, codes):
    picture = np.array([[color]], np.uint8)
    assert tuple(encoded(gpu, encode.yuv420, picture)) == codes


def test_a_frame_too_large_to_address_is_refused(gpu):
    with pytest.raises(InputError, match="40000x40000 exceeds 4 GiB"):
        encode.rgb(gpu, None, (40000, 40000))
