"""PNG stills and sequences, from scanlines that the device has already filtered."""

import os
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from offline_render.errors import InputError
from offline_render.frame import Frame
from offline_render.output.atomic import write_file
from offline_render.output.pattern import Pattern
from offline_render.output.sink import SIGNATURE
from offline_render.output.workers import in_background
from offline_render.scene import Scene

MAGIC = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH = 8
TRUECOLOR = 2
PERCEPTUAL_INTENT = 0
LONGEST_CHUNK = 2**31 - 1
DEFLATE_LEVEL = 1  # grass and dither are close to noise: more effort buys almost nothing


class PngSink:
    """One sRGB PNG a frame, compressed on every core."""

    layer = "png_rows"

    def __init__(self, path: Path, scene: Scene, frames: Sequence[int]) -> None:
        self._pattern = Pattern(path)
        self._size = scene.output.size
        self._frames = frames
        if len(frames) > 1 and not self._pattern.is_numbered:
            raise InputError(
                f"{path} names one picture, but there are {len(frames)} frames.\n"
                f"Number them, as in {path.with_stem(path.stem + '_####')}, "
                f"or choose one, as with --frames {frames[0]}."
            )

    def files(self) -> Iterator[Path]:
        """The file of each frame."""
        return map(self._pattern.path_of, self._frames)

    def is_ours(self, path: Path) -> bool:
        """Editors may keep our signature when they save, but they lay the file out anew."""
        start = len(MAGIC) + len(_image_header(1, 1))
        expected = _tags()
        with path.open("rb") as file:
            return file.read(start + len(expected))[start:] == expected

    def open(self) -> AbstractContextManager[Callable[[Frame], None]]:
        """Give a function that queues a frame."""
        width, height = self._size
        cores = len(os.sched_getaffinity(0))
        return in_background(self._write, threads=cores, item_bytes=3 * width * height)

    def _write(self, frame: Frame) -> None:
        write_file(self._pattern.path_of(frame.number), encode_png(frame.png_rows))


def encode_png(rows: NDArray[np.uint8]) -> Iterator[bytes | memoryview]:
    """The parts of a PNG file, from filtered RGB scanlines: [row, 1 + 3 * width].

    Whatever touches the whole picture releases the GIL, and nothing copies it.
    """
    height, row_bytes = rows.shape
    yield MAGIC + _image_header(row_bytes // 3, height) + _tags()
    deflated = memoryview(isal_zlib.compress(np.ascontiguousarray(rows).data, DEFLATE_LEVEL))
    for start in range(0, len(deflated), LONGEST_CHUNK):
        yield from _chunk(b"IDAT", deflated[start : start + LONGEST_CHUNK])
    yield from _chunk(b"IEND", b"")


def _image_header(width: int, height: int) -> bytes:
    # The three zeros at the end: deflate, a filter for each row, no interlacing.
    return b"".join(_chunk(b"IHDR", struct.pack(">IIBB3x", width, height, BIT_DEPTH, TRUECOLOR)))


def _tags() -> bytes:
    color_space = _chunk(b"sRGB", bytes([PERCEPTUAL_INTENT]))
    maker = _chunk(b"tEXt", b"Software\0" + SIGNATURE.encode())
    return b"".join(color_space + maker)


def _chunk(kind: bytes, data: bytes | memoryview) -> tuple[bytes | memoryview, ...]:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return struct.pack(">I", len(data)) + kind, data, struct.pack(">I", checksum)
