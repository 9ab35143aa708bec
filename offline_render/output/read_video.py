"""Decodes a video with ffmpeg, one frame at a time, and refuses a damaged one."""

import os
import re
import subprocess
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import IO

import numpy as np

from offline_render.output.ffmpeg import reason, start
from offline_render.output.picture import Picture, UnreadableError

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".apng")

# Plain containers only: a playlist with a video's name would make ffmpeg open other files.
_INPUT = (
    *("-xerror", "-err_detect", "crccheck+explode"),
    *("-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi,gif,apng"),
)
# Every frame once, as a PAM image in whichever of these formats loses least.
_FRAMES = (
    *("-fps_mode", "passthrough", "-noautoscale"),
    *("-sws_flags", "accurate_rnd+full_chroma_int+bitexact"),
    *("-vf", "format=rgb24|rgba|rgb48be|rgba64be", "-f", "image2pipe", "-c:v", "pam"),
)
_TIME_BASE = ("-frames:v", "1", "-f", "framecrc")


def video_frames(path: Path) -> Generator[Picture, None, None]:
    """The frames of a video as RGB or RGBA, in 16 bits if it holds more than 8."""
    with _decoding(path, _FRAMES) as stream:
        while picture := _next_pam(stream):
            yield picture


def frame_rate(path: Path) -> Fraction:
    """A video's frames a second."""
    with _decoding(path, _TIME_BASE) as stream:
        found = re.search(rb"^#tb 0: (\d+)/(\d+)$", stream.read(), re.MULTILINE)
    if not found:
        raise UnreadableError(path, "it has no frames")
    return Fraction(int(found[2]), int(found[1]))


@contextmanager
def _decoding(path: Path, output: tuple[str, ...]) -> Iterator[IO[bytes]]:
    """Give ffmpeg's output. Whatever it complains of is damage, even if it then carries on."""
    arguments = (*_INPUT, "-i", f"file:{path}", "-map", "0:V:0", *output, "pipe:1")
    with tempfile.TemporaryFile() as log, start(arguments, log, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        try:
            yield process.stdout
            if process.wait() or os.fstat(log.fileno()).st_size:
                said = reason(process, log).rstrip(".")
                raise UnreadableError(path, f"it is damaged, or no video: {said}")
        finally:
            process.kill()


def _next_pam(stream: IO[bytes]) -> Picture | None:
    """Netpbm's PAM: lines of NAME VALUE up to ENDHDR, then big-endian samples."""
    header: dict[bytes, bytes] = {}
    while (line := stream.readline()) != b"ENDHDR\n":
        if not line:
            return None
        name, _, value = line.partition(b" ")
        header[name] = value
    shape = [int(header[name]) for name in (b"HEIGHT", b"WIDTH", b"DEPTH")]
    native = np.min_scalar_type(int(header[b"MAXVAL"]))
    length = native.itemsize * int(np.prod(shape))
    if len(data := stream.read(length)) < length:
        return None
    samples = np.frombuffer(data, native.newbyteorder(">")).astype(native, copy=False)
    return Picture.from_array(samples.reshape(shape))
