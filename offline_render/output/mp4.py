"""H.264 video in MP4, from frames that the device has already converted to BT.709 yuv420p."""

import os
import struct
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from offline_render.errors import InputError
from offline_render.frame import Frame
from offline_render.output.atomic import publishing
from offline_render.output.ffmpeg import feeding_ffmpeg
from offline_render.output.sink import SIGNATURE
from offline_render.scene import Scene

LONGEST_SIDE = 16384  # x264's limit
LARGEST_RATE_TERM = 1_001_000  # ffmpeg silently rounds a ratio of larger numbers

# These describe the input. Given for the output, they would make ffmpeg convert the colours.
RAW_BT709 = (
    *("-f", "rawvideo", "-pixel_format", "yuv420p"),
    *("-color_range", "tv", "-colorspace", "bt709"),
    *("-color_primaries", "bt709", "-color_trc", "bt709"),
    *("-chroma_sample_location", "left"),
)
X264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "18")
# x264's bytes depend on its thread count and on the processor. 24 is its own choice for 16 cores.
REPRODUCIBLE = (
    *("-threads", "24", "-x264-params", "cpu-independent=1"),
    *("-flags:v", "+bitexact", "-fflags", "+bitexact"),
)
# Unlike a comment, this tag is not copied when someone remuxes or edits the video.
MP4 = ("-f", "mp4", "-movflags", "+faststart", "-metadata", f"encoding_tool={SIGNATURE}")

BOX_HEADER = struct.Struct(">I4s")  # a box's size, with this header, and its type


class Mp4Sink:
    """One video of all the frames."""

    layer = "yuv"

    def __init__(self, path: Path, scene: Scene, _frames: Sequence[int]) -> None:
        self._path = path
        self._width, self._height = scene.output.size
        self._fps = scene.output.fps
        self._frame_bytes = self._width * self._height * 3 // 2
        self._check_size()
        self._check_rate()
        self._check_encoder()

    def files(self) -> list[Path]:
        """The video."""
        return [self._path]

    def is_ours(self, path: Path) -> bool:
        """Ours has its index in the second box, which ends with the tag that names the maker."""
        signature = SIGNATURE.encode()
        with path.open("rb") as file:
            for expected in (b"ftyp", b"moov"):
                header = file.read(BOX_HEADER.size).ljust(BOX_HEADER.size)
                size, kind = BOX_HEADER.unpack(header)
                if kind != expected:
                    return False
                file.seek(size - BOX_HEADER.size, os.SEEK_CUR)
            file.seek(max(0, file.tell() - len(signature)))
            return file.read(len(signature)) == signature

    @contextmanager
    def open(self) -> Iterator[Callable[[Frame], None]]:
        """Give a function that queues a frame."""
        with publishing(self._path) as partial, self._encoder(partial) as put:
            yield lambda frame: put(frame.yuv.data)

    def _encoder(self, file: Path) -> AbstractContextManager[Callable[[memoryview], None]]:
        geometry = ("-video_size", f"{self._width}x{self._height}", "-framerate", str(self._fps))
        source = (*RAW_BT709, *geometry, "-i", "pipe:0")
        arguments = (*source, *X264, *REPRODUCIBLE, *MP4, f"file:{file}")
        return feeding_ffmpeg(arguments, making=self._path, frame_bytes=self._frame_bytes)

    def _check_size(self) -> None:
        width, height = self._width, self._height
        if max(width, height) > LONGEST_SIDE:
            raise InputError(
                f"{self._path}: H.264 takes at most {LONGEST_SIDE} pixels a side, "
                f"not {width}x{height}.\nUse a smaller --size, or write PNG."
            )
        if width % 2 or height % 2:
            raise InputError(
                f"{self._path}: 4:2:0 video needs an even width and height, not {width}x{height}.\n"
                f"Use --size {width + width % 2}x{height + height % 2}, or write PNG."
            )

    def _check_rate(self) -> None:
        if max(self._fps.as_integer_ratio()) > LARGEST_RATE_TERM:
            raise InputError(
                f"{self._path}: ffmpeg cannot keep a rate of {self._fps} frames a second exact.\n"
                "Give --fps fewer decimals, or a ratio such as 30000/1001."
            )

    def _check_encoder(self) -> None:
        """Encode one blank frame: whatever this ffmpeg would refuse later, it refuses now."""
        with tempfile.TemporaryDirectory() as folder, self._encoder(Path(folder, "trial")) as put:
            put(memoryview(bytes(self._frame_bytes)))
