"""The last step on the device: finished pixels become the bytes that each consumer wants.

`pixels` holds one packed sRGB RGBA8 word a pixel, top row first, and `size` is (width, height).
"""

import math
from collections.abc import Callable

import numpy as np

from offline_render.errors import InputError
from offline_render.gpu import Buffer, Download, Gpu
from offline_render.passes.film import Film

WORD_BYTES = 4
LONGEST_STREAM = 2**32 - WORD_BYTES  # the kernels count bytes in 32 bits


def rgb(gpu: Gpu, pixels: Buffer, size: tuple[int, int]) -> Download:
    """The picture as uint8 [row, column, channel]."""
    width, height = size
    return _encode(gpu, "encode/rgb", pixels, size, (height, width, 3))


def png_rows(gpu: Gpu, pixels: Buffer, size: tuple[int, int]) -> Download:
    """The filtered scanlines of an 8-bit RGB PNG, ready to deflate: uint8 [row, 1 + 3 * width]."""
    width, height = size
    return _encode(gpu, "encode/png_rows", pixels, size, (height, 1 + 3 * width))


def yuv420(gpu: Gpu, pixels: Buffer, size: tuple[int, int]) -> Download:
    """One frame of raw yuv420p in limited-range BT.709: the Y, Cb and Cr planes, as flat uint8."""
    width, height = size
    chroma_bytes = math.ceil(width / 2) * math.ceil(height / 2)
    return _encode(gpu, "encode/yuv420", pixels, size, (width * height + 2 * chroma_bytes,))


LAYERS: dict[str, Callable[[Gpu, Film], Download]] = {
    "rgb": lambda gpu, film: rgb(gpu, film.pixels(8), film.size),
    "png_rows": lambda gpu, film: png_rows(gpu, film.pixels(8), film.size),
    "yuv": lambda gpu, film: yuv420(gpu, film.pixels(8), film.size),
}
"""The layers of a frame that are encodings of its film, by name."""


def _encode(
    gpu: Gpu, kernel: str, pixels: Buffer, size: tuple[int, int], shape: tuple[int, ...]
) -> Download:
    byte_count = math.prod(shape)
    if byte_count > LONGEST_STREAM:
        raise InputError(f"A frame of {size[0]}x{size[1]} exceeds 4 GiB. Use a smaller size.")
    words = math.ceil(byte_count / WORD_BYTES)
    result = gpu.scratch_buffer(kernel, words * WORD_BYTES)
    with gpu.timed("readback"):
        gpu.run(kernel, words, pixels=pixels, result=result, size=size, byte_count=byte_count)
        return gpu.download(result, np.uint8, shape)
