"""A looping GIF with one palette for all its frames, so that colours do not flicker."""

import math
import shutil
from collections.abc import Callable
from pathlib import Path

from offline_render.output.stamp import BLANK_SEAL, GIF_BLOCK_MARK, Stamp, sealing

HEADER_BYTES = 13 + 3 * 256  # with the palette
COMMENT_START = b"\x21\xfe"
COMMENT_END = b"\0"
# An ordered dither stands still from frame to frame, where a diffused one crawls.
DITHER = "paletteuse=dither=bayer:bayer_scale=3"


def make_gif(path: Path, stamp: Stamp, play_into: Callable[..., None]) -> None:
    """Publish a GIF of the frames that `play_into` runs through ffmpeg with further arguments.

    Two passes keep memory flat: with one, ffmpeg holds every frame until it has the palette.
    """
    with sealing(path) as partial:
        palette, bare = (partial.with_suffix(f".{step}.partial") for step in ("palette", "bare"))
        try:
            play_into("-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", f"file:{palette}")
            colors = ("-f", "png_pipe", "-i", f"file:{palette}", "-lavfi", DITHER)
            play_into(*colors, "-fps_mode", "passthrough", "-f", "gif", f"file:{bare}")
            with bare.open("rb") as source, partial.open("wb") as file:
                file.write(source.read(HEADER_BYTES) + _comment(stamp))
                shutil.copyfileobj(source, file)
        finally:
            palette.unlink(missing_ok=True)
            bare.unlink(missing_ok=True)


def _comment(stamp: Stamp) -> bytes:
    """The stamp, padded to whole blocks so that none ends within the seal. ffmpeg writes none."""
    line, size = stamp.line(), ord(GIF_BLOCK_MARK)
    length = size * math.ceil(len(line) / size)
    text = (line.removesuffix(BLANK_SEAL).ljust(length - len(BLANK_SEAL)) + BLANK_SEAL).encode()
    blocks = (GIF_BLOCK_MARK + text[start : start + size] for start in range(0, length, size))
    return COMMENT_START + b"".join(blocks) + COMMENT_END
